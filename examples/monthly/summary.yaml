goal: >
  From invoices.xlsx, write the bakery's owner a note of at most 120 words on the month's bills, which are in euros.
  Say which bill is the largest, and which three are due first.
strategy: cascade
output:
  file: summary.md
  checks:
    - cited: { min: 3 }
