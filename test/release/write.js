// Has a released commit write a home, and keeps that home as a fixture. Run it with Node 24:
//   node test/release/write.js CHECKOUT_OF_THE_RELEASE
import { execFile, execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { hostname, tmpdir, userInfo } from "node:os";
import { dirname, join, resolve } from "node:path";
import { startModelServer } from "../support/model-server.ts";
import { filesFor, KEY, script } from "./scenario.js";
import { dumpStreams } from "./streams.js";

const checkout = resolve(process.argv[2]);
const commit = `${execFileSync("git", ["rev-parse", "--short=7", "HEAD"], { cwd: checkout })}`.trim();
const project = join(mkdtempSync(join(tmpdir(), "errand-release-")), "trees");
const server = await startModelServer(script);
for (const [name, content] of Object.entries(filesFor(server.url))) {
  mkdirSync(dirname(join(project, name)), { recursive: true });
  writeFileSync(join(project, name), typeof content === "string" ? content : JSON.stringify(content));
}

const errand = (...args) =>
  new Promise((done, fail) => {
    const options = { cwd: project, env: { ...process.env, ERRAND_HOME: ".errand", TEST_KEY: KEY } };
    execFile(process.execPath, [join(checkout, "bin/errand.js"), ...args], options, (error, stdout) =>
      error?.code === 2 ? fail(error) : done(stdout),
    );
  });
const json = async (...args) => JSON.parse(await errand(...args, "--json"));

await errand("run", "accepted.yaml", "--id", "accepted", "--parent-model", "messages", "--record", "recording.json");
for (const name of ["script", "stopped", "rejected", "waiting"]) await errand("run", `${name}.yaml`, "--id", name);
await errand("run", "script.yaml", "--id", "reused", "--input", "page.html=pages/1.html");
const { inbox } = await json("run", "refunds.yaml", "--id", "refunds");
await errand("approve", inbox[0].id);
await errand("resume", "refunds");
const each = ["--each", "page.html=pages/*.html", "--concurrency", "1"];
await errand("run", "item.yaml", "--id", "batch", ...each, "--budget", "0.1");

const runs = await json("runs");
const reads = [["runs"], ["inbox"], ["show", "batch"], ["memory", "list", "trees"], ["scripts", "list", "trees"]];
for (const { id, agents, status } of runs) {
  if (status === "accepted") reads.push(["result", id]);
  for (const { id: agent, steps } of agents) {
    for (let step = 1; step <= steps; step++)
      reads.push(["log", id, "--agent", agent, "--step", `${step}`, "--request"]);
  }
}
const printed = {};
for (const args of reads) printed[args.join(" ")] = await json(...args);
await errand("down");
await server.close();

const fixture = join(import.meta.dirname, commit);
const save = (name, text) =>
  writeFileSync(
    join(fixture, name),
    text
      .replaceAll(project, "$PROJECT")
      .replaceAll(server.url, "$SERVER")
      .replaceAll(`${userInfo().username}@${hostname()}`, "user@host")
      .replaceAll(hostname(), "host"),
  );
mkdirSync(fixture, { recursive: true });
save("streams.json", `${JSON.stringify(await dumpStreams(join(project, ".errand")), null, 1)}\n`);
save("printed.json", `${JSON.stringify(printed, null, 1)}\n`);
save("recording.json", readFileSync(join(project, "recording.json"), "utf8"));
cpSync(join(project, ".errand/results.db"), join(fixture, "results.db"));
cpSync(join(checkout, "test/surface.txt"), join(fixture, "surface.txt"));
rmSync(dirname(project), { recursive: true });
