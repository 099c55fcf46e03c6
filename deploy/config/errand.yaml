# The guard plans every run by this file, and an edit counts from the next run. It has no keys to choose models by,
# so they must be named here. Each pool needs a worker service of its own.
models:
  strong: anthropic/claude-sonnet-5-5
  cheap: anthropic/claude-haiku-5-5
parent: { model: strong }
pools:
  general: { model: cheap, concurrency: 64 }
budget: { run: 20 }
