import { expect, test } from "vitest";
import { redirect, startSite } from "../../../test/support/site.ts";
import { fetchPage } from "../../web/src/index.ts";
import { LoadedTask } from "./task.ts";

async function setUp() {
  const other = await startSite({ "/jobs": "<p>Other</p>" });
  const site = await startSite({ "/jobs": "<p>Jobs</p>", "/away": redirect(`${other.url}/jobs`) });
  const load = (task, given) =>
    LoadedTask.load(import.meta.dirname, {
      definition: { goal: "Read.", ...task },
      given,
      fetchPage: (url, asked) => fetchPage(url, { network: {}, private: [site.host, other.host], ...asked }),
    });
  return { site, other, load };
}

test("a URL in a list is named after its address and its type, and two may not share a name", async () => {
  const { site, other, load } = await setUp();
  const { job } = await load({ inputs: [`${site.url}/jobs`] });
  expect(job.inputs).toMatchObject([["jobs.html", { size: 11, urls: [`${site.url}/jobs`] }]]);
  await expect(load({ inputs: [`${site.url}/jobs`, `${other.url}/jobs`] })).rejects.toThrow(
    "two inputs would be called",
  );
});

test("a client that is not trusted with the machine reaches only the task's hosts, even by a redirect", async () => {
  const { site, other, load } = await setUp();
  const give = (url) => load({ web: site.host }, { inputs: { a: url }, folder: "/", withholds: () => false });
  expect((await give(`${site.url}/jobs`)).job.inputs).toHaveLength(1);
  await expect(give(`${other.url}/jobs`)).rejects.toThrow("only on a host under the task's `web`");
  await expect(give(`${site.url}/away`)).rejects.toThrow("not among the hosts");
  expect(other.seen).toEqual([]);
});
