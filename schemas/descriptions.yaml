# What editors say of each key. `npm run refresh` puts these into the schemas beside this file.
# `*` stands for a name that the user chooses, and a list's items go by the list's own path.
task:
  name: "What lists and metrics call the task. Default: its folder's name."
  goal: What the agent is to do.
  instructions: How the parent is to work. Text, or { file }.
  instructions.file: A file in the task's folder that holds the instructions.
  rules: What the parent and every worker must keep to. No cut drops them. Text, or { file }.
  rules.file: A file in the task's folder that holds the rules. `errand reanchor` reads it again.
  inputs: What the agents can read. A list of URLs and of files, folders and globs in the task's folder, or a map from names to them.
  inputs.path: &path A URL, or a file, folder or glob in the task's folder.
  inputs.encoding: &encoding "Such as windows-1252 or shift_jis. Default: what the file declares, or UTF-8."
  inputs.mount: &mount Folders inside `path`, such as node_modules, that code and commands see read-only. They are not listed or searched.
  inputs.*.path: *path
  inputs.*.encoding: *encoding
  inputs.*.mount: *mount
  inputs.*.content: The input's text itself.
  inputs.*.base64: The input's bytes themselves.
  inputs.*.executable: Whether the file that `content` or `base64` gives is executable.
  sandbox: Settings for the code that agents run.
  sandbox.timeout: "How long one execution may take, up to 10m. Default: 20s."
  rows: Asks for an answer to each row of a table, or to each file of a glob. `output.schema` then describes one answer.
  rows.from: A .csv, .tsv, .xlsx, .json or .jsonl table, or a glob whose files are the rows. It need not be in `inputs`.
  rows.sheet: The sheet to read, if a workbook has several tables.
  rows.columns: "The columns that a model sees. The output keeps them all. Default: all."
  rows.chunk: "The most rows in one request. Default: 25."
  output: What counts as done. Without it the parent's last word stands, and the run ends unchecked.
  output.file: The file to produce. The records of a .json, .jsonl, .csv or .xlsx file are checked; any other is text.
  output.changes: In place of `file`, globs of the inputs that may change. The output is then a patch.
  output.schema: A JSON Schema (draft 7 or 2020-12) that the output must fit, or the path of one.
  output.checks: What else it must pass, one check an item.
  output.checks.count: The number of records is in range, and equals the matches of a selector.
  output.checks.count.min: The fewest records.
  output.checks.count.max: The most records.
  output.checks.count.selector: A CSS selector, with one record for each of its matches in the HTML inputs.
  output.checks.unique: No two records agree on this field, or on all of these.
  output.checks.grounded: Each value of these fields occurs in the original inputs.
  output.checks.sourced: Each record is one item of the inputs, with these fields copied whole from their places, and no item is left out.
  output.checks.sourced.fields: The fields that are copied from the inputs.
  output.checks.sourced.selector: A CSS selector for the items. Without it, errand finds them from the records.
  output.checks.sourced.complete: "false lets the output leave items out. Default: true."
  output.checks.cited: For Markdown. Each footnote quotes an input or a tool's result, and each figure is in a quote that its sentence cites.
  output.checks.cited.min: "The fewest citations. Default: 1."
  output.checks.equals: A file with the right records, in any order. Agents cannot read it.
  output.checks.script: "A module whose default export, ({ output, inputs }) => string[], gives no problem. Agents cannot read it."
  output.checks.command: A command that must exit 0 in the sandbox. Agents cannot read it.
  output.checks.command.run: The command, for bash.
  output.checks.command.cwd: The folder among the inputs where it runs.
  output.checks.command.timeout: "At most 10m. Default: 1m."
  output.checks.rubric: Criteria that a model with a fresh context judges, once the exact checks have passed.
  output.checks.rubric.criteria: The criteria, a sentence each. The output must meet all of them.
  output.checks.rubric.model: "The judge's model: a name under `models`, or provider/model. Default: the parent's."
  output.checks.person: A question for a person, who approves or denies the output after every other check has passed.
  output.checks.audit: With `rows`, the table must agree with the parent's model on a share of its rows, as random samples show.
  output.checks.audit.fields: "The answer's fields that must agree. Default: all."
  output.checks.audit.agree: The least share of the rows that must agree, such as 0.9.
  output.checks.audit.confidence: "The least probability that the share really is reached. Default: 0.95."
  output.store: Where the accepted records are upserted.
  output.store.database: "A name under `databases` in errand.yaml. Default: results.db in the home."
  output.store.table: The table, which is created if need be.
  output.store.key: The field or fields that identify a record.
  limits: What a run may use. One that reaches a limit keeps its work, and can be resumed with more.
  limits.usd: "The most that all its agents may spend. Default: 1."
  limits.steps: "Answered model calls for each agent. Default: 25."
  limits.repairs: "Failed submits that are forgiven. Default: 3."
  limits.time: "Time running, with its unit, as in 90s or 1h30m. Default: 30m."
  limits.agents: "The parent and all its workers. Default: 32."
  limits.depth: "Levels of workers. Default: 1."
  strategy: "delegate (the default): the parent may use workers. solo: it works alone. cascade: the cheap model tries first. recursive: adds background workers, messages, and code sessions that call models."
  cascade: The cheap model's share of the limits, under `strategy` cascade.
  cascade.usd: "The most that it may spend. Default: half of limits.usd."
  cascade.steps: "Its answered model calls. Default: limits.steps."
  cascade.repairs: "Its failed submits that are forgiven. Default: half of limits.repairs."
  cascade.time: "Its time, with a unit. Default: half of limits.time."
  context: What each request to a model holds.
  context.policy: &policy "auto (the default), full, mask, summary, state, or a name under `policies` in errand.yaml."
  context.options: &options The policy's options. The built-in ones read keep, after and schema.
  context.model: &summarizer "Who writes summaries: a name from errand.yaml, or provider/model. Default: the agent's own model."
  context.parent: What differs for the parent.
  context.parent.policy: *policy
  context.parent.options: *options
  context.parent.model: *summarizer
  context.worker: What differs for workers.
  context.worker.policy: *policy
  context.worker.options: *options
  context.worker.model: *summarizer
  skills: Folders that hold skills, each a SKILL.md with its files.
  tools: Names under `tools` in errand.yaml. Their tools are added to the built-in ones.
  web: The hosts that agents may `fetch` pages from, such as docs.example.com or *.example.org.
  memory: The name of a folder that outlives the run, which agents see at memory/. It may hold {labels.KEY}.
  reuse: The name under which an accepted script is kept, for later runs to try with no model. It may hold {labels.KEY}.

pipeline:
  name: "What lists call the pipeline. Default: its folder's name."
  limits: The pipeline's budget, and the limits of each stage whose task does not set them.
  limits.usd: The most that all the stages may spend together, in US dollars.
  limits.steps: The most replies from the model, for each agent.
  limits.repairs: How many times a refused output may be submitted again, in each stage.
  limits.time: How long each stage may run, such as 90s or 10m.
  limits.agents: The most agents in each stage.
  limits.depth: How many levels of workers a stage may have.
  stages: The stages, by name. A stage starts once the stages that it reads are accepted.
  stages.*.task: The stage's task.yaml, or its folder.
  stages.*.inputs: Added to the task's inputs, or put in their place. Each is a path in the pipeline's folder, or { stage }.
  stages.*.inputs.*.stage: The stage whose accepted output is this input.
  stages.*.inputs.*.content: The input's text itself.

errand:
  models: Models by a name of your choosing. Each is provider/model, or its keys in full.
  models.*.provider: "The API: openai (Responses), anthropic, or openai-compatible (Chat Completions)."
  models.*.model: The model's id at that provider.
  models.*.platform: The cloud that hosts the model. Its SDK finds your usual credentials for that cloud.
  models.*.region: "The region on bedrock or vertex. Default: AWS_REGION, or CLOUD_ML_REGION."
  models.*.project: "The Google Cloud project on vertex. Default: ANTHROPIC_VERTEX_PROJECT_ID or GOOGLE_CLOUD_PROJECT."
  models.*.baseUrl: "The server's address. Default: the provider's own."
  models.*.apiKeyEnv: The name of the environment variable that holds the key.
  models.*.price: "USD for a million tokens. Default: the listed price. A model with none does not start."
  models.*.price.input: For input that is not cached.
  models.*.price.output: For output, reasoning included.
  models.*.price.cacheRead: For input that is read from the cache.
  models.*.price.cacheWrite: For input that is written to the cache.
  models.*.contextWindow: "Tokens of input and output together. Default: the listed window, or 128,000."
  models.*.maxOutputTokens: "The output cap, reasoning included. Default: 8,192, or half the window if that is less."
  models.*.vision: "Whether the model can see images. Default: by its name; false for an unknown openai-compatible model."
  models.*.effort: The provider's word for how hard to reason. `none` gives the least that the model allows.
  models.*.fallback: The models to go on with, in order, when this model fails or refuses. Names under `models`, or provider/model.
  models.*.concurrency: The most calls to this model that may be in flight, over all runs and processes.
  models.*.serviceTier: "`flex` asks OpenAI's APIs for the slower tier, at half the price."
  models.*.headers: More headers for each request. They are journalled, so a key belongs in headersEnv.
  models.*.headersEnv: More headers, each with the name of the environment variable that holds its value.
  models.*.query: Parameters for the address of each request, such as api-version.
  models.*.extra: More fields for the body of each request. One that could pass a limit is refused.
  models.*.maxTokensField: "For openai-compatible, the field that carries the output cap. Default: by the model and its address."
  parent: The agent that gets the task.
  parent.model: &model A name under `models`, or provider/model.
  pools: Pools of workers, by name. The first is the default.
  pools.*.model: *model
  pools.*.concurrency: "Agents in flight in each process. Default: 64."
  pools.*.description: What the parent is told of the pool.
  pools.*.languages: The languages in which its workers may run code.
  budget: Ceilings in USD that no task can raise.
  budget.run: "The most that a task may ask for. Default: 20."
  budget.day: The most that all runs together may spend in a UTC day.
  retention: "How long a finished run is kept, such as 30d. Default: for ever."
  databases: Databases for `output.store`, by name.
  databases.*.urlEnv: "The name of the environment variable that holds its postgres: or sqlite: URL."
  tools: Sources of tools, by name. Each has one of `module`, `command` and `url`.
  tools.*.module: A TypeScript or JavaScript file that exports tools.
  tools.*.command: The program of an MCP server that speaks over stdio.
  tools.*.args: That program's arguments.
  tools.*.env: That program's environment. ${NAME} stands for one of your own variables.
  tools.*.url: The address of an MCP server that speaks streamable HTTP.
  tools.*.headers: Headers to send there. ${NAME} stands for an environment variable.
  tools.*.timeout: "The longest that a call may take, with its unit. Default: 60s."
  tools.*.needsApproval: "Which of an MCP server's tools need approval: true, false or their names. Default: all that are not read-only."
  web: What may be fetched from the web.
  web.private: The only hosts and ranges that may be fetched though they are not public, such as 127.0.0.1:8080.
  policies: Context policies of your own, by name. Each is the path of a module.
  tasks: The tasks that the HTTP API and schedules may start, by name. Each is the path of a task's file or folder.
  api: The HTTP API, which the gateway serves.
  api.host: "The address to listen on. Default: 127.0.0.1."
  api.port: "The port to listen on, or 0 for a free one. Default: 7071."
  api.maxBodyMb: "The largest body of a request, in MB. Default: 32."
  api.tokens: Who may call the API, by name. A token sees only the runs that it has started.
  api.tokens.*.env: The name of the environment variable that holds the token.
  api.tokens.*.tasks: "The names under `tasks` that the token may start. Default: all."
  api.tokens.*.budget: Ceilings in USD for this token.
  api.tokens.*.budget.day: The most that the token's runs together may spend in a UTC day.
  api.tokens.*.requestsPerMinute: "The most requests that each gateway takes from the token in a minute. Default: 1,200."
  webhooks: Addresses that are told when a run ends or asks a person, by name.
  webhooks.*.url: The address to post to.
  webhooks.*.secretEnv: The name of the environment variable that holds the signing secret, as whsec_ and base64.
  webhooks.*.events: "What to tell it of. Default: both ended and asked."
  schedules: Tasks that start by the clock, by name.
  schedules.*.task: A name under `tasks`.
  schedules.*.cron: The minute, hour, day, month and weekday, as cron has them. A sixth field in front gives the second.
  schedules.*.timezone: "A time zone's name, such as Europe/Paris. Default: UTC."
  schedules.*.labels: Labels for each run, besides `schedule` and `tick`.
