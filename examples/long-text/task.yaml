# Run `node generate.js` first, which writes log.txt.
name: long-text
goal: >-
  log.txt is a landlord's repair log, with one entry a line. For each building, count the entries which say that
  water has escaped where it should not be, and that the trouble has not been put right yet.
  Judge each entry by its own note alone. The notes use no fixed terms, so they must be read.
instructions: >-
  The log is far too long for your context, and so are its notes, so print only small samples.
  Do not judge the notes yourself: have llm() read each distinct note whole, some dozens to a call, and only once.
strategy: recursive
inputs: [log.txt]
output:
  file: counts.json
  schema:
    type: array
    items:
      type: object
      properties: { building: { type: string }, entries: { type: integer } }
      required: [building, entries]
      additionalProperties: false
  checks:
    - equals: expected.json
limits: { usd: 1 }
