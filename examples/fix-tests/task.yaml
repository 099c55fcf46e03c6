name: fix-tests
goal: >
  The tests in repo/test fail. They are right, and the code is wrong. Mend repo/src so that it does what its comments
  say. To run the tests: cd repo && node --test
inputs: [repo]
strategy: cascade
output:
  changes: ["repo/src/**"]
  checks:
    - command: { run: node --test --test-reporter=spec, cwd: repo }
limits: { usd: 0.5 }
