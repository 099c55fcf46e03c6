name: inquiries
goal: Deal with each of today's inquiries in inbox.jsonl, and write the replies.
instructions: { file: role.md }
rules: { file: rules.md }
inputs: { inbox.jsonl: monday.jsonl, faq.md: faq.md }
tools: [shop]
memory: customers
strategy: cascade
output:
  file: replies.json
  schema:
    type: array
    items:
      type: object
      required: [id, kind, reply]
      additionalProperties: false
      properties:
        id: { type: string }
        kind: { enum: [lead, question, refund] }
        reply: { type: string, minLength: 20, maxLength: 700 }
  checks:
    - unique: id
    - script: check.js
limits: { usd: 0.5 }
