import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Registry } from "prom-client";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { gatewayMetrics } from "../services/gateway/src/metrics.ts";
import { lacks, output } from "./support/deploy/programs.ts";
import { eventually, PROMETHEUS, startPrometheus } from "./support/deploy/prometheus.ts";
import { ANSWER, ANSWER_TASK, call, DONE, gate, ROOT, steps, useHome } from "./support/project.ts";
import { QUICK } from "./support/quick.ts";

const { home, project } = useHome();
const read = (name) => parse(readFileSync(join(PROMETHEUS, name), "utf8"));
const rulesOf = (name) => read(name).groups.flatMap(({ rules }) => rules);
const dashboard = JSON.parse(readFileSync(join(ROOT, "deploy/grafana/dashboard.json"), "utf8"));
const queries = dashboard.panels.flatMap(({ targets = [] }) => targets.map(({ expr }) => expr));

/** As Grafana would, with every task chosen. */
const fill = (query) => query.replaceAll("$task", ".*").replaceAll(/\$__(range|rate_interval)/g, "10m");

/** Sums a figure of the agents by a key, as a matcher that allows for floating point. */
function sums(agents, keyOf, figureOf) {
  const groups = Object.entries(Object.groupBy(agents, keyOf));
  const total = (group) => group.reduce((sum, agent) => sum + figureOf(agent), 0);
  return Object.fromEntries(groups.map(([key, group]) => [key, expect.closeTo(total(group), 9)]));
}

test("every alert has a case in which it fires", () => {
  const cases = read("alerts.test.yaml").tests.flatMap(({ alert_rule_test }) => alert_rule_test);
  const fired = cases.filter(({ exp_alerts }) => exp_alerts).map(({ alertname }) => alertname);
  expect(new Set(fired)).toEqual(new Set(rulesOf("alerts.yaml").map(({ alert }) => alert)));
});

describe.skipIf(lacks("prometheus", "promtool"))("with Prometheus", () => {
  // Debian builds it without discovery on Kubernetes, so the rest of that config is run in deploy.test.ts.
  test("promtool passes the configs, the rules and their cases", async () => {
    const promtool = (args) => output("promtool", args.split(" "), { cwd: PROMETHEUS });
    expect(await promtool("check config compose.yaml embedded.yaml")).toContain("SUCCESS");
    expect(await promtool("test rules rules.test.yaml alerts.test.yaml")).toContain("SUCCESS");
  });

  test.skipIf(QUICK)(
    "over three workers, one of them killed, its sums equal the bill and the dashboard has data",
    async () => {
      const [opening, working] = [gate(), gate()];
      const usage = { uncachedInput: 1000, cacheRead: 3000, output: 100 };
      const delegations = ["a", "b", "c", "d"].map((task) => call("delegate", { task }));
      const play = steps({
        strong: [delegations, [call("submit")], ANSWER],
        cheap: [() => working.pass().then(() => ({ calls: DONE, usage }))],
      });
      let isFirst = true;
      const { errand, run, sent } = await project({
        task: ANSWER_TASK,
        config: { pools: { general: { model: "cheap", concurrency: 1 } } },
        async script(request) {
          if (!isFirst) return play(request);
          isFirst = false;
          await opening.pass();
          return { status: 500 };
        },
      });
      const [discovery] = read("embedded.yaml").scrape_configs[0].file_sd_configs;
      const files = discovery.files.map((file) => join(home, basename(file)));
      const [{ api, values }, { json: processes }] = await Promise.all([
        startPrometheus("embedded.yaml", { file_sd_configs: [{ ...discovery, files }] }),
        errand("up", "--workers", "3", "--json"),
      ]);
      const workers = processes.filter(({ service }) => service === "worker");
      const instanceOf = ({ metrics }) => [new URL(metrics).host, 1];

      const first = run();
      await eventually(() => values("sum by (role) (errand_cost_usd_total)")).toEqual({ parent: 0, worker: 0 });
      opening.open();
      await eventually(() => sent("cheap")).toHaveLength(3);
      const inFlight = () => values('sum by (instance) (errand_agents_in_flight{service="worker"})');
      await eventually(inFlight).toEqual(Object.fromEntries(workers.map(instanceOf)));
      await eventually(() => values("sum by (pool) (pool:errand_workers:needed)")).toEqual({ general: 4 });
      process.kill(workers[0].pid, "SIGKILL");
      await eventually(() => values("sum(errand_takeovers_total)")).toEqual({ "": 1 });
      working.open();
      const runs = [(await first).json];
      // A histogram's first sample shows no increase, so there must be a run after it.
      await eventually(() => values("sum(errand_run_duration_seconds_count)")).toEqual({ "": 1 });
      runs.push((await run()).json);
      expect(runs.map(({ status }) => status)).toEqual(["accepted", "accepted"]);

      await eventually(() => values("sum(errand_runs_total)")).toEqual({ "": 2 });
      const agents = runs.flatMap(({ id, agents }) => agents.map((agent) => ({ ...agent, run: id })));
      const usdBy = (keyOf) => sums(agents, keyOf, ({ usd }) => usd);
      expect(agents).toHaveLength(10);
      await eventually(() => values("sum by (role) (errand_cost_usd_total)")).toEqual(usdBy(({ role }) => role));
      await eventually(() => values("max by (agent, run) (errand_agent_cost_usd)")).toEqual(
        usdBy(({ id, run }) => `${id} ${run}`),
      );
      await eventually(() => values('sum by (role) (errand_tokens_total{kind="cache_read"})')).toEqual(
        sums(
          agents,
          ({ role }) => role,
          ({ tokens }) => tokens.cacheRead,
        ),
      );
      expect(runs[0].unconfirmedUsd).toBeGreaterThan(0);
      await eventually(() => values("sum(errand_unconfirmed_usd_total)")).toEqual({
        "": expect.closeTo(runs[0].unconfirmedUsd, 9),
      });

      const isEmpty = async (query) => !Object.values(await values(fill(query))).some(Number.isFinite);
      await eventually(async () =>
        (await Promise.all(queries.map(async (query) => (await isEmpty(query)) && query))).filter(Boolean),
      ).toEqual([]);
      const named = rulesOf("alerts.yaml").flatMap(({ expr }) => expr.match(/[\w:]*errand_[\w:]+/g) ?? []);
      // The first has a series only while work waits unserved, as it does in deploy.test.ts. The rest need a gateway.
      const gateways = Object.values(gatewayMetrics(new Registry())).map(({ name }) => name);
      expect([...(await api("label/__name__/values")), "errand_unstaffed", ...gateways]).toEqual(
        expect.arrayContaining(named),
      );

      const replaced = (await errand("ps", "--json")).json.filter(({ service }) => service === "worker");
      await eventually(() => values('sum by (instance) (up{service="worker"})')).toEqual(
        Object.fromEntries(replaced.map(instanceOf)),
      );
    },
  );
});
