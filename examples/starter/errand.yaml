# yaml-language-server: $schema=../../schemas/errand.schema.json
# As it stands, errand picks its models from whichever of ANTHROPIC_API_KEY and OPENAI_API_KEY is set.
# Uncomment what you want to choose for yourself. An edit counts from the next run.

# models:
#   strong: anthropic/claude-sonnet-5-5
#   cheap: openai/gpt-5.6-luna
#   local:
#     provider: openai-compatible
#     model: qwen3
#     baseUrl: http://127.0.0.1:11434/v1
#     price: { input: 0, output: 0 } # USD a million tokens
#     contextWindow: 32768
# parent: { model: strong }
# pools:
#   general: { model: cheap }
# budget: { run: 20 } # the most USD that a task may ask for
