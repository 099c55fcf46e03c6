name: tickets
goal: Give each of an online shop's support tickets the category of the team that should answer it.
rows: { from: tickets.csv, columns: [text] }
output:
  file: labelled.csv
  schema:
    type: object
    properties:
      category: { enum: [billing, delivery, login, returns, bug, suggestion] }
    required: [category]
  checks:
    - audit: { agree: 0.9 }
