name: brief
goal: >
  Write a brief of at most 250 words for the harbour board, which must decide whether to refit the ferry or replace it.
  Say what condition the ferry is in, how much it is used, what each option costs and how long it takes, what grant is
  available, and by when the board must act. End with a recommendation.
inputs: [documents]
strategy: cascade
output:
  file: brief.md
  checks:
    - cited: { min: 5 }
limits: { usd: 0.5 }
