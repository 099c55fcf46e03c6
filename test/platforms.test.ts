import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { externalAccount, noAmbientCredentials, signerOf, startPlatform } from "./support/platforms.ts";
import { ANSWER, ANSWER_TASK, call, DONE, FLAT, steps, useHome, writeFiles } from "./support/project.ts";

const { project, home } = useHome();

test("the stack's services get a command's cloud credentials, all together, and store none", async () => {
  const { run, server, folder, options } = await project({
    task: ANSWER_TASK,
    script: steps({
      "eu.anthropic.claude-sonnet-5-5": [[call("delegate", { task: "Help." })], ANSWER],
      "claude-haiku-4-5": [DONE],
    }),
  });
  const secrets = { AKID1: "first-secret-0123456789", AKID2: "second-secret-0123456789" };
  const token = { status: 200, body: { access_token: "google-token-0123456789", expires_in: 3600 } };
  const { url, requests } = await startPlatform(server, (request) => (request.url === "/token" ? token : undefined));
  const hosted = { provider: "anthropic", baseUrl: url };
  writeFiles(folder, {
    subject: "me",
    "google.json": externalAccount(url, join(folder, "subject")),
    "errand.yaml": {
      models: {
        strong: { ...hosted, platform: "bedrock", region: "eu-west-1", model: "eu.anthropic.claude-sonnet-5-5" },
        cheap: { ...hosted, platform: "vertex", region: "global", project: "shop", model: "claude-haiku-4-5" },
      },
      parent: { model: "strong" },
      pools: { general: { model: "cheap" } },
    },
  });
  const base = { ...options.env, ...noAmbientCredentials(folder, url), GOOGLE_APPLICATION_CREDENTIALS: "google.json" };
  for (const [id, session] of [["AKID1", "session-token-0123456789"], ["AKID2"]]) {
    options.env = { ...base, AWS_ACCESS_KEY_ID: id, AWS_SECRET_ACCESS_KEY: secrets[id], AWS_SESSION_TOKEN: session };
    const { json } = await run();
    expect(json.agents.map(({ model, status, usd }) => [model, status, usd])).toEqual([
      ["bedrock/eu.anthropic.claude-sonnet-5-5", "done", 0.0066],
      ["vertex/claude-haiku-4-5", "done", 0.0015],
    ]);
    expect(signerOf(requests.at(-1), secrets, "eu-west-1")).toBe(id);
    expect(requests.at(-1).headers["x-amz-security-token"]).toBe(session);
    expect(requests.at(-2).headers.authorization).toBe(`Bearer ${token.body.access_token}`);
  }
  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes("-0123456789"))).toEqual(
    [],
  );
});

test("doctor --live calls each model twice, and says what works and what it cost", async () => {
  const say = (word) => [call("say", { word })];
  const { errand, sent } = await project({
    models: { strong: { provider: "anthropic" }, locked: { price: { input: 1, output: 1 } } },
    script: steps({
      strong: [
        say("hello"),
        ({ images }) => ({ calls: say(images.length && "Green"), usage: { ...FLAT, cacheRead: 500 } }),
      ],
      cheap: [{ text: "Hello.", usage: null }],
      locked: [{ status: 401 }],
    }),
  });
  await errand("doctor");
  expect(sent("strong")).toEqual([]);

  const { json, code } = await errand("doctor", "--live", "--json");
  const of = (model) => json.checks.filter(({ name }) => name.startsWith(`${model} `));
  const statuses = (model) =>
    of(model)
      .map(({ name, status }) => `${name.split(" ")[1]} ${status}`)
      .join(", ");
  expect(statuses("strong")).toBe("key ok, tools ok, usage ok, caching ok, vision ok, cost ok");
  expect(statuses("cheap")).toBe("key ok, tools problem, usage problem, caching note, vision note, cost ok");
  expect(of("locked")[0]).toMatchObject({ status: "problem", detail: expect.stringContaining("Set TEST_KEY") });
  expect(of("strong").at(-1).usd).toBeCloseTo(0.007, 9);
  expect([code, sent("strong").length, sent("cheap").length]).toEqual([1, 2, 2]);
});
