import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { parse } from "yaml";
import { ROOT, writeFiles } from "../project.ts";
import { daemon, freePorts } from "./programs.ts";

export const PROMETHEUS = join(ROOT, "deploy/prometheus");
const INTERVAL = "1s";

/** Prometheus learns of things in its own time, so a test asks until it has. The timeout only ends a hang. */
export const eventually = (ask) => expect.poll(ask, { timeout: 40_000, interval: 100 });

/** A real Prometheus on one of the shipped configs, sped up, and with `discovery` in place of that config's own. */
export async function startPrometheus(name, discovery) {
  const { rule_files, scrape_configs } = parse(readFileSync(join(PROMETHEUS, name), "utf8"));
  const job = Object.entries(scrape_configs[0]).filter(([key]) => !key.endsWith("_sd_configs"));
  const folder = mkdtempSync(join(tmpdir(), "errand-prometheus-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, {
    "config.yaml": {
      global: { scrape_interval: INTERVAL, evaluation_interval: INTERVAL },
      rule_files: rule_files.map((file) => join(PROMETHEUS, file)),
      scrape_configs: [{ ...Object.fromEntries(job), ...discovery }],
    },
  });
  const address = `127.0.0.1:${(await freePorts(1))[0]}`;
  const flags = [`--config.file=${folder}/config.yaml`, `--storage.tsdb.path=${folder}/data`];
  await daemon(["prometheus", ...flags, `--web.listen-address=${address}`], { readyLine: /Server is ready/ }).ready;

  async function api(path, parameters) {
    const { data, error } = await (
      await fetch(`http://${address}/api/v1/${path}?${new URLSearchParams(parameters)}`)
    ).json();
    if (error) throw new Error(`${parameters?.query ?? path}: ${error}`);
    return data;
  }
  /** A query's values, each under the values of its labels, in the order of their names. */
  async function values(query) {
    const { result } = await api("query", { query });
    return Object.fromEntries(result.map(({ metric, value }) => [Object.values(metric).join(" "), Number(value[1])]));
  }
  return { api, values };
}
