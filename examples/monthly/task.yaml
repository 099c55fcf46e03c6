name: monthly
limits: { usd: 0.5 }
stages:
  extract: { task: ../invoices }
  summary: { task: summary.yaml, inputs: { invoices.xlsx: { stage: extract } } }
