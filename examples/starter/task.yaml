# yaml-language-server: $schema=../../schemas/task.schema.json
name: books
goal: List every book on page.html.
inputs: [page.html] # or names for them: { page.html: saved/monday.html }
output:
  file: books.json # or .jsonl, .csv, or any text
  schema: # JSON Schema, here or in a file
    type: array
    items:
      type: object
      required: [title, price, url]
      properties:
        title: { type: string }
        price: { type: number }
        url: { type: string }
  checks:
    - sourced: [title, price, url] # one record for each book, with its own values copied whole
  # store: { table: books, key: url }   # also upsert the records into .errand/results.db
limits: { usd: 0.5 }
