name: jobs
goal: >-
  Extract every job listing from page.html, a saved job board.
  A job that is shown twice counts once. Keep each url as the page writes it.
instructions: Where you can delegate, leave the page to a worker.
inputs: [page.html]
skills: [skills/]
output:
  file: jobs.json
  schema: jobs.schema.json
  checks:
    - count: { min: 1, selector: "#results .job-card" }
    - unique: url
    - sourced: [title, company, location, salary, tags, url]
    - script: check.js
  store: { table: jobs, key: url }
limits: { usd: 1 }
