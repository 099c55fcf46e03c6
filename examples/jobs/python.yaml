# The same extraction in Python, by the cheap model first. Its script is kept, so a second run calls no model.
name: jobs-python
goal: >-
  Extract every job listing from page.html, a saved job board.
  A job that is shown twice counts once. Keep each url as the page writes it.
rules: Write your code in Python, with Beautiful Soup.
inputs: [page.html]
strategy: cascade
reuse: job-board
output:
  file: jobs.json
  schema: jobs.schema.json
  checks:
    - count: { min: 1, selector: "#results .job-card" }
    - unique: url
    - sourced: [title, company, location, salary, tags, url]
    - script: check.js
limits: { usd: 1 }
