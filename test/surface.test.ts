import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Registry } from "prom-client";
import { expect, test } from "vitest";
import { createProgram } from "../packages/cli/src/program/index.ts";
import {
  CancelArguments,
  ContinueArguments,
  GetArguments,
  ListArguments,
  MessageArguments,
  StartArguments,
} from "../packages/mcp/src/arguments.ts";
import { RunList, RunReport } from "../packages/mcp/src/report.ts";
import { Config, InboxItem, RunSummary, StopReason, Task, ToolName } from "../packages/protocol/src/index.ts";
import * as library from "../packages/sdk/src/errand.js";
import { OPERATIONS } from "../services/gateway/src/http/operations.ts";
import { gatewayMetrics } from "../services/gateway/src/metrics.ts";
import { journalMetrics, stateMetrics } from "../services/host-guard/src/metrics.ts";
import { ROOT } from "./support/project.ts";
import { jsonSchemaOf, keysOf } from "./support/surface/schemas.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const files = (...globs) => globSync(globs, { cwd: ROOT }).sort();

function commands(parent, before = "errand") {
  const flags = parent.options.filter(({ hidden }) => !hidden).map(({ flags }) => `  ${flags}`);
  const operands = parent.registeredArguments.map((one) => {
    const name = `${one.argChoices?.join("|") ?? one.name()}${one.variadic ? "..." : ""}`;
    return one.required ? `<${name}>` : `[${name}]`;
  });
  const shown = parent.createHelp().visibleCommands(parent);
  const inner = parent.commands.filter((one) => shown.includes(one)).sort((a, b) => a.name().localeCompare(b.name()));
  return [
    [before, ...operands].join(" "),
    ...flags,
    ...inner.flatMap((one) => commands(one, `${before} ${one.name()}`)),
  ];
}

const kindOf = (schema) =>
  schema.enum?.map((word) => JSON.stringify(word)) ??
  schema.anyOf?.flatMap(kindOf) ??
  (schema.type === "array" ? `list of ${[kindOf(schema.items)].flat().join(" or ")}` : (schema.type ?? "any"));

const keys = (schema, io) => [
  ...new Set(
    keysOf(jsonSchemaOf(schema, io)).map(
      ([path, inner]) => `${path}: ${[...new Set([kindOf(inner)].flat())].join(" | ")}`,
    ),
  ),
];

/** The guard's and the gateway's come with their labels. The other services make theirs only once they are on a bus. */
function metrics() {
  const registry = new Registry();
  journalMetrics(registry);
  gatewayMetrics(registry);
  stateMetrics(registry, {}, []);
  const sources = files("{packages,services}/*/src/**/*.ts").filter((path) => !path.includes(".test."));
  const named = sources
    .map(read)
    .flatMap((text) => (text.includes("prom-client") && text.match(/(?<=")errand_\w+/g)) || []);
  return [...new Set(named)].sort().map((name) => {
    const metric = registry.getSingleMetric(name);
    return metric ? `${name}: ${metric.type} {${metric.labelNames.join(", ")}}` : name;
  });
}

const declarations = () =>
  files("packages/sdk/src/types/*.d.ts", "packages/protocol/src/policy.d.ts")
    .flatMap((path) =>
      read(path)
        .replaceAll(/\/\*.*?\*\/|^\s*\/\/[^\n]*/gms, "")
        .split("\n"),
    )
    .filter((line) => !/^\s*$|^import |^export \{\};/.test(line));

test("the public surface is as listed; after a change that is meant, `npm run refresh`", async () => {
  const sections = {
    Commands: commands(createProgram()),
    "task.yaml": keys(Task),
    "errand.yaml": keys(Config),
    "A run's result": keys(RunSummary, "output"),
    "Why a run stops": StopReason.options,
    "An item of the inbox": keys(InboxItem, "output"),
    "What models can call": ToolName.options,
    "MCP: a task's tool": keys(StartArguments),
    "MCP: get_run": keys(GetArguments),
    "MCP: continue_run": keys(ContinueArguments),
    "MCP: cancel_run": keys(CancelArguments),
    "MCP: message_run": keys(MessageArguments),
    "MCP: list_runs": keys(ListArguments),
    "MCP: what list_runs gives": keys(RunList, "output"),
    "MCP: what each gives": keys(RunReport, "output"),
    "The HTTP API": OPERATIONS.flatMap(({ method, path, body, query, headers }) => [
      `${method.toUpperCase()} ${path}`,
      ...[headers, query, body].flatMap((schema) => (schema ? keys(schema) : [])).map((key) => `  ${key}`),
    ]),
    Metrics: metrics(),
    "The package's entries": Object.keys(JSON.parse(read("package.json")).exports),
    "The library's exports": Object.keys(library).sort(),
    "The library's types": declarations(),
  };
  const text = Object.entries(sections).map(([title, lines]) => `## ${title}\n\n${lines.join("\n")}\n`);
  const heading = "# errand's public surface\n\nA line that is released stays. `npm run refresh` writes this file.\n";
  await expect([heading, ...text].join("\n")).toMatchFileSnapshot("surface.txt");
});
