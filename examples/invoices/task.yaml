name: invoices
goal: Read the invoice. Give its supplier, its number, the date when it is due and the total to pay.
rows: { from: invoices/* }
output:
  file: invoices.xlsx
  schema:
    type: object
    properties:
      supplier: { type: string }
      number: { type: string }
      due: { type: string, format: date }
      total: { type: number }
    required: [supplier, number, due, total]
  checks:
    - sourced: [supplier, number, due, total]
