import { expect, onTestFinished, test } from "vitest";
import { connect } from "../packages/sdk/src/errand.js";
import { at, pdf } from "./support/documents.ts";
import { ANSWER, ANSWER_TASK, call, DONE, steps, useHome } from "./support/project.ts";
import { startProxy } from "./support/proxy.ts";
import { redirect, startSite } from "./support/site.ts";

const { home, project } = useHome();

const list = (...jobs) =>
  `<ul>${jobs.map((job) => `<li><a href="${job.toLowerCase()}">${job}</a></li>`).join("")}</ul>`;
const PAGES = {
  "/jobs": redirect("/en/1"),
  "/en/1": list("Baker", "Cook", "Driver"),
  "/en/2": list("Miner", "Nurse", "Pilot"),
};

test("an input and a fetched page are sources, and neither a resume nor a replay fetches them again", async () => {
  const [site, other, proxy] = [await startSite(PAGES), await startSite(PAGES), await startProxy()];
  const jobs = ["Baker", "Cook", "Driver", "Miner", "Nurse", "Pilot"];
  const records = jobs.map((job) => ({ job, url: `${site.url}/en/${job.toLowerCase()}` }));
  const fetch = (url) => call("fetch", { url });
  const { run, errand, sent } = await project({
    task: {
      inputs: { "first.html": `${site.url}/jobs` },
      web: [site.host],
      strategy: "solo",
      limits: { steps: 1 },
      output: { file: "jobs.json", checks: [{ sourced: ["job", "url"] }, { count: { selector: "li" } }] },
    },
    config: { web: { private: [site.host, other.host] } },
    env: { http_proxy: proxy.url, no_proxy: "", NO_PROXY: "" },
    script: steps({
      strong: [
        [fetch(`${site.url}/en/2`), fetch(`${site.url}/en/3`), fetch(`${other.url}/en/2`)],
        [
          fetch(`${site.url}/en/2#again`),
          fetch(`${site.url}/en/1`),
          call("write_file", { path: "jobs.json", content: JSON.stringify(records) }),
          call("submit"),
        ],
      ],
    }),
  });

  const { id, status } = (await run()).json;
  expect(status).toBe("stopped");
  const resumed = await errand("resume", id, "--set", "limits.steps=5", "--record", "recording.json", "--json");
  expect(resumed.json.status).toBe("accepted");
  const [first, second] = sent("strong").map(({ body }) => JSON.stringify(body));
  expect(first).toContain(`from ${site.url}/en/1`);
  expect(second).toMatch(/Saved as .results\/web\/\w+-2.html/);
  for (const part of [`[Miner](${site.url}/en/miner)`, "404 Not Found", "not among the hosts"])
    expect(second).toContain(part);
  expect((await errand("result", id, "--sources", "--json")).json.at(-1).file).toMatch(/-2.html$/);

  const replayed = (await run("--replay", "recording.json", "--set", "limits.steps=5")).json;
  expect(replayed).toMatchObject({ status: "accepted", warnings: [] });
  expect(site.seen).toEqual(["/jobs", "/en/1", "/en/2", "/en/3"]);
  expect(proxy.seen).toEqual(expect.arrayContaining(site.seen.map((path) => `GET ${site.url}${path}`)));
  expect(other.seen).toEqual([]);
});

test("a worker fetches only if it is granted `fetch`, and a private address needs the config", async () => {
  const [site, unnamed] = [await startSite(PAGES), await startSite(PAGES)];
  const fetches = [site, unnamed].map(({ url }) => call("fetch", { url: `${url}/en/2` }));
  const { folder, errand, sent, run } = await project({
    task: { ...ANSWER_TASK, web: ["127.0.0.1"] },
    config: { web: { private: [site.host] } },
    script: steps({
      strong: [
        [call("delegate", { task: "Read.", tools: ["read_file"] })],
        [call("delegate", { task: "Read." })],
        ANSWER,
      ],
      cheap: [fetches, DONE],
    }),
  });
  expect((await run()).json.status).toBe("accepted");
  const [, denied, , granted] = sent("cheap").map(({ body }) => JSON.stringify(body));
  expect(denied).toContain("You were not granted fetch");
  expect(granted).toMatch(/Saved as .*is not a public address/);

  const refused = await errand("check", ".", "--input", `a.html=${unnamed.url}/jobs`);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining(`add "${unnamed.host}" to`) });
  const library = await connect({ home, config: `${folder}/errand.yaml`, url: "" });
  onTestFinished(() => library.close());
  await expect(library.start(folder, { inputs: { "a.html": `${site.url}/gone` } })).rejects.toThrow("404 Not Found");
  expect([site.seen, unnamed.seen]).toEqual([["/en/2", "/gone"], []]);
});

test("a PDF from the web is cited by its URL, whether it was an input or was fetched", async () => {
  const served = (text) => [200, { "content-type": "application/pdf" }, Buffer.from(pdf([[at(72, 700, text)]]))];
  const { url, host } = await startSite({ "/a": served("Pay is fair"), "/b": served("Hours are short") });
  const content = `Good pay.[^1] Good hours.[^2]\n\n[^1]: ${url}/a: "Pay is fair"\n[^2]: ${url}/b: "Hours are short"\n`;
  const { run, sent } = await project({
    task: {
      inputs: [`${url}/a`],
      web: host,
      strategy: "solo",
      output: { file: "a.md", checks: [{ cited: { min: 2 } }] },
    },
    config: { web: { private: [host] } },
    script: steps({
      strong: [[call("fetch", { url: `${url}/b` })], [call("write_file", { path: "a.md", content }), call("submit")]],
    }),
  });
  expect((await run()).json.status).toBe("accepted");
  expect(sent("strong")[1].last).toMatch(/-b.pdf .*Hours are short/s);
});
