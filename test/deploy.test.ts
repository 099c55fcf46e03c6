import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { PNPM } from "../packages/launcher/src/dependencies.js";
import { buildImage } from "./support/deploy/image.ts";
import { composeContainer, composeModel, kubernetesContainers, kubernetesObjects } from "./support/deploy/manifests.ts";
import { plainNetwork } from "./support/deploy/network.ts";
import { lacks, output } from "./support/deploy/programs.ts";
import { eventually, startPrometheus } from "./support/deploy/prometheus.ts";
import { caller } from "./support/gateway.ts";
import { startModelServer } from "./support/model-server.ts";
import { call, DONE, KEY, ROOT, start, steps, writeFiles } from "./support/project.ts";

const SERVICES = ["host-guard", "validator", "parent", "worker", "gateway"];
const TOKEN = "shop-0123456789abcdef";
const TASK = { goal: "Do it.", output: { file: "out.json", store: { table: "answers", key: "n" } } };
const CODE = `fs.writeFileSync("out.json", JSON.stringify([{ n: 6 * 7 }]))`;

// Whichever test comes first also installs the image.
vi.setConfig({ testTimeout: 300_000 });

const base = mkdtempSync(join(tmpdir(), "errand-deploy-"));
afterAll(() => rmSync(base, { recursive: true, force: true }));
let built = null;

/** A copy of deploy/, set up as docs/deploying.md says, whose models are played by a scripted server. */
async function setUp() {
  built ??= buildImage(join(base, "image"));
  const image = await built;
  const folder = mkdtempSync(join(base, "site-"));
  const deploy = join(folder, "deploy");
  cpSync(join(ROOT, "deploy"), deploy, { recursive: true, filter: (path) => basename(path) !== "secrets" });
  const errand = (env, ...args) =>
    start(args, { cwd: folder, command: image.entrypoint, env: { ...env, ERRAND_BUILD: image.env.ERRAND_BUILD } }).done;
  expect(await errand({}, "credentials", "deploy/secrets")).toMatchObject({ code: 0 });

  const config = parse(readFileSync(join(deploy, "config/errand.yaml"), "utf8"));
  const names = Object.values(config.models).map((name) => name.split("/")[1]);
  const server = await startModelServer(
    steps({
      [names[0]]: [[call("delegate", { task: "Help." })], [call("run_code", { code: CODE }), call("submit")]],
      [names[1]]: [DONE],
    }),
  );
  onTestFinished(() => server.close());
  for (const [alias, name] of Object.entries(config.models)) {
    const [provider, model] = name.split("/");
    config.models[alias] = { provider, model, baseUrl: server.url, apiKeyEnv: "ANTHROPIC_API_KEY" };
  }
  const network = await plainNetwork(folder, image);
  const api = { port: network.port(7071), tokens: { shop: { env: "SHOP_TOKEN" } } };
  const kustomization = readFileSync(join(deploy, "kustomization.yaml"), "utf8");
  writeFiles(folder, {
    "task.yaml": TASK,
    "deploy/config/errand.yaml": { ...config, tasks: { job: "job.yaml" }, api },
    "deploy/config/job.yaml": TASK,
    "deploy/kustomization.yaml": kustomization
      .replaceAll("# - ", "- ")
      .replace("errand.yaml]", "errand.yaml, config/job.yaml]"),
    "deploy/secrets/gateway.env": `SHOP_TOKEN=${TOKEN}\n`,
    "deploy/.env": "ERRAND_UID=1000\n",
    "deploy/secrets/keys.env": `ANTHROPIC_API_KEY=${KEY}\n`,
    // NATS would read this as a number, if it were not quoted.
    "deploy/secrets/routes.env": "PASSWORD=12e45678901234567890\n",
  });
  const client =
    (env) =>
    async (...args) =>
      (await errand({ ERRAND_CREDS: join(deploy, "secrets/client.nk"), ...env }, ...args, "--json")).json;
  return { deploy, state: join(folder, "state"), server, client, network };
}

/** Each service has its own seed and no other, and only those that call a model have a key. */
function expectLeastPrivilege(containers, deploy) {
  const seeds = [...SERVICES, "client"].map((role) => [role, readFileSync(join(deploy, `secrets/${role}.nk`), "utf8")]);
  for (const { service, env, mounts } of containers) {
    const files = execFileSync("find", [...Object.values(mounts), "-type", "f", "-exec", "cat", "{}", "+"]);
    const seen = `${files} ${JSON.stringify(env)}`;
    const held = [...seeds, ["key", KEY]].filter(([, secret]) => seen.includes(secret)).map(([name]) => name);
    const own = SERVICES.includes(service) ? [service] : [];
    expect(held, service).toEqual(["parent", "worker"].includes(service) ? [...own, "key"] : own);
  }
}

function stored(state) {
  using database = new DatabaseSync(join(state, "results/results.db"), { readOnly: true });
  return database.prepare("SELECT n FROM answers").all();
}

/** Prometheus on a shipped config, given what that config's discovery would find. */
function scrape(config, containers, network, found) {
  const static_configs = containers
    .filter(({ service }) => SERVICES.includes(service))
    .map((one) => ({ targets: [network.address(one.host, 9464)], labels: found(one) }));
  return startPrometheus(config, { static_configs });
}

test("the image is installed by the same pnpm as a clone", () => {
  expect(readFileSync(join(ROOT, "deploy/Dockerfile"), "utf8")).toContain(`npx ${PNPM.join(" ")} install`);
});

test.skipIf(lacks("docker-compose", "prometheus", "openssl"))(
  "Compose: a run waits for a worker, is backed up and restored, and is accepted over TLS",
  async () => {
    const { deploy, state, server, client, network } = await setUp();
    const model = await composeModel(deploy, "compose.yaml");
    const containersOf = (model, names) => names.map((name) => composeContainer(model, name, state));
    expectLeastPrivilege(containersOf(model, Object.keys(model.services)), deploy);
    const published = Object.values(model.services).flatMap(({ ports = [] }) => ports);
    expect(published.map(({ host_ip }) => host_ip)).toEqual(Array(4).fill("127.0.0.1"));

    const [worker, ...others] = containersOf(model, ["worker", "nats", "host-guard", "validator", "parent"]);
    const [down, { values }] = await Promise.all([
      network.up(others),
      scrape("compose.yaml", others, network, ({ service }) => ({ __meta_dns_name: service })),
    ]);
    const errand = client({ ERRAND_URL: network.address("nats", 4222) });
    const { id } = await errand("run", ".", "--detach");
    await eventually(() => values("max by (pool, service) (errand_unstaffed)")).toEqual({ "general worker": 1 });
    const dismiss = await network.up([worker, { ...worker, host: "worker-2" }]);
    await eventually(() => values('sum(errand_runs_total{service="host-guard", status="accepted"})')).toEqual({
      "": 1,
    });
    expect(await dismiss()).toEqual({ worker: 0, "worker-2": 0 });
    const [accepted, unfinished] = [await errand("show", id), await errand("run", ".", "--detach")];
    expect(await down()).toMatchObject({ parent: 0, validator: 0, "host-guard": 0 });

    const archive = (flags, input) => {
      const { args, env } = network.unpack(composeContainer(model, "archive", state));
      // Here the mounts are links.
      return execFileSync(args[0], [...args.slice(1), "--dereference", ...flags], { env, input });
    };
    const backup = archive(["-cz", "."]);
    rmSync(state, { recursive: true });
    archive(["-xz"], backup);
    expect(stored(state)).toEqual([{ n: 42 }]);

    const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=nats -keyout tls.key -out tls.crt -addext";
    await output("openssl", [...request.split(" "), `subjectAltName=IP:${network.ip("nats")}`], {
      cwd: join(deploy, "secrets"),
    });
    cpSync(join(deploy, "secrets/tls.crt"), join(deploy, "secrets/ca.crt"));
    await network.up(
      containersOf(await composeModel(deploy, "compose.yaml", "compose.tls.yaml"), ["nats", ...SERVICES]),
    );
    const secure = client({
      ERRAND_URL: `tls://${network.address("nats", 4222)}`,
      NODE_EXTRA_CA_CERTS: join(deploy, "secrets/ca.crt"),
    });
    expect(await secure("show", id)).toEqual(accepted);
    await eventually(() => secure("show", unfinished.id)).toMatchObject({ status: "accepted", usd: accepted.usd });
    expect(server.requests).toHaveLength(6);
    expect((await caller(`http://${network.address("gateway", 7071)}`, TOKEN).get("/v1/inbox")).json).toEqual([]);
  },
);

test.skipIf(lacks("kustomize", "prometheus"))(
  "Kubernetes: a run that one gateway starts and another follows is accepted on three NATS nodes",
  async () => {
    const { deploy, state, server, client, network } = await setUp();
    const objects = await kubernetesObjects(deploy);
    const containers = kubernetesContainers(objects, state);
    expectLeastPrivilege(containers, deploy);
    for (const { resources, livenessProbe, readinessProbe } of containers) {
      expect([resources.limits.memory, resources.requests.cpu, livenessProbe, readinessProbe]).not.toContain(undefined);
    }

    const pods = containers.filter(({ service }) => service !== "prometheus");
    const [, { values }] = await Promise.all([
      network.up(pods),
      scrape("kubernetes.yaml", pods, network, ({ host, labels }) => ({
        __meta_kubernetes_pod_name: host,
        __meta_kubernetes_pod_label_app_kubernetes_io_component: labels["app.kubernetes.io/component"],
      })),
    ]);
    const errand = client({ ERRAND_URL: network.address("nats-0.nats", 4222) });
    const [first, second] = [0, 1].map((pod) => caller(`http://${network.address(`gateway-${pod}`, 7071)}`, TOKEN));
    const { id } = await second.settled((await first.post("/v1/runs", { task: "job" })).json.id);
    expect(await errand("show", id)).toMatchObject({
      status: "accepted",
      agents: [{ id: "parent" }, { pool: "general" }],
    });
    expect(stored(state)).toEqual([{ n: 42 }]);
    expect(server.requests.map(({ headers }) => headers.authorization)).toEqual(Array(3).fill(`Bearer ${KEY}`));

    for (const { host, ports, startupProbe, readinessProbe, livenessProbe } of pods) {
      for (const { httpGet } of [startupProbe, readinessProbe, livenessProbe].filter(Boolean)) {
        const { containerPort } = ports.find(({ name }) => name === httpGet.port);
        await eventually(
          async () => (await fetch(`http://${network.address(host, containerPort)}${httpGet.path}`)).status,
        ).toBe(200);
      }
    }
    const jetstream = await (
      await fetch(`http://${network.address("nats-0.nats", 8222)}/jsz?streams=true&config=true`)
    ).json();
    expect(new Set(jetstream.account_details[0].stream_detail.map(({ config }) => config.num_replicas))).toEqual(
      new Set([3]),
    );

    await eventually(() => values("sum by (service) (up)")).toEqual({
      gateway: 2,
      "host-guard": 2,
      parent: 2,
      validator: 1,
      worker: 1,
    });
    const { scaleTargetRef, triggers } = objects.find(({ kind }) => kind === "ScaledObject").spec;
    expect(pods.find(({ service }) => service === "worker").host).toBe(`${scaleTargetRef.name}-0`);
    await eventually(async () => Object.values(await values(triggers[0].metadata.query))).toEqual([0]);
  },
);
