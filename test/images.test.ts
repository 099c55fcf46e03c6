// What a model is shown, what that costs, and what becomes of images in a long run.
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { textOf } from "./support/long-run.ts";
import { colouredPdf, cornersOf, picture } from "./support/pictures.ts";
import { ANSWER, ANSWER_TASK, call, DONE, gate, steps, useHome } from "./support/project.ts";

const { project } = useHome();
const like = (pattern) => expect.stringMatching(pattern);
const view = (path, page) => call("view", { path, page });
const toolsOf = ({ tools }) => tools.map((tool) => tool.name ?? tool);

const SMALL = picture();
const FILES = { "small.png": SMALL, "wide.webp": picture({ width: 3136, height: 800, format: "WEBP" }) };
const PDF = { "two.pdf": colouredPdf("red", "green") };

/** The stand-in counts each request's tokens, and the replies are signed as a reasoning model's are. */
const counted = (plays) => async (request) => ({ ...(await steps(plays)(request)), usage: {}, signed: true });

const looking = ({ files = FILES, task, model, ...rest }) =>
  project({
    task: { ...ANSWER_TASK, inputs: Object.keys(files), ...task },
    files,
    models: { strong: { vision: true, maxOutputTokens: 100, ...model }, cheap: { vision: true } },
    ...rest,
  });

function expectReservationsToHold(events) {
  const of = (type) => events.filter((event) => event.type === type);
  const reserved = new Map(of("attempt.reserved").map(({ attempt, nanos }) => [attempt, nanos]));
  expect(of("attempt.settled").length).toBeGreaterThan(1);
  expect(of("attempt.settled").filter(({ attempt, nanos }) => nanos > reserved.get(attempt))).toEqual([]);
}

test.each(["anthropic", "openai", "openai-compatible"])("%s is shown images and pages", async (provider) => {
  const { run, sent, errand, events } = await looking({
    files: { ...FILES, ...PDF },
    model: { provider },
    script: counted({
      strong: [
        [view("small.png"), view("wide.webp"), view("two.pdf", 3), view("two.pdf", 2)],
        [view("small.png", 0)],
        ANSWER,
      ],
    }),
  });
  const { json } = await run();
  const [, second, third] = sent("strong");
  expect(json.status).toBe("accepted");
  expect(second.results).toEqual([
    "small.png, at 64 × 48 pixels.",
    "wide.webp, at 1568 × 400 pixels, shrunk from 3136 × 800.",
    like(/^Error: two.pdf has no page 3. Its pages are 1 to 2/),
    "two.pdf, page 2 of 2, at 1176 × 1568 pixels.",
  ]);
  expect(third.images.map(({ bytes }) => cornersOf(bytes)[1])).toEqual(["blue", "blue", "green", "blue"]);
  expect(third.images[0].bytes).toEqual(SMALL);

  const journal = await events(json.id);
  expectReservationsToHold(journal);
  expect(JSON.stringify(journal)).not.toContain("iVBORw0KGgo");
  const printed = await errand("log", json.id, "--agent", "parent", "--step", "3", "--request");
  expect([printed.code, printed.json]).toEqual([0, third.body]);
});

test("a limit that an image's tokens could pass stops the run before the image is sent", async () => {
  const script = counted({ strong: [[view("two.pdf"), view("two.pdf", 2)], ANSWER] });
  const { run, sent, errand } = await looking({ files: PDF, task: { limits: { usd: 0.025 } }, script });
  const { json } = await run();
  expect([json.status, sent("strong").length]).toEqual(["stopped", 1]);
  expect((await errand("resume", json.id, "--set", "limits.usd=1", "--json")).json.status).toBe("accepted");
  expect(sent("strong")[1].images).toHaveLength(2);
});

test("a model that cannot see is told so, and its worker's images survive a takeover and a replay", async () => {
  const held = gate();
  let tries = 0;
  const made = await looking({
    model: { vision: undefined },
    script: steps({
      strong: [[view("small.png"), call("delegate", { task: "Look.", files: ["wide.webp"] })], ANSWER],
      cheap: [[view("wide.webp")], async () => (++tries === 1 ? held.pass().then(() => DONE) : DONE)],
    }),
  });
  const running = made.run("--record", "recording.json");
  await held.reached;
  for (const { service, pid } of (await made.errand("ps", "--json")).json)
    if (service === "worker") process.kill(pid, "SIGKILL");
  const { json, stderr } = await running;
  held.open();

  const [[first, second], [, lost, again]] = [made.sent("strong"), made.sent("cheap")];
  expect(stderr).toContain('"strong" is not known to see images, so it cannot look at small.png.');
  expect(toolsOf(first)).not.toContain("view");
  expect(first.first).toContain("You cannot see images. Workers can, in these pools: general.");
  expect([second.results[0], second.images]).toEqual([like(/^Error: You cannot see images/), []]);
  expect([json.status, again.images.length, again.body]).toEqual(["accepted", 1, lost.body]);

  const replayed = (await made.run("--replay", "recording.json")).json;
  expect([replayed.status, replayed.warnings.join(), made.server.requests.length]).toEqual([
    "accepted",
    expect.not.stringContaining("recording"),
    5,
  ]);
});

test("the images of an MCP server and of a module's tool are shown and saved, and bring `view` with them", async () => {
  const server = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-everything/dist/index.js");
  const camera = `import { tool } from "errand";
    export const snap = tool({ needsApproval: false, execute: () => Buffer.from("${FILES["wide.webp"].toString("base64")}", "base64") });
    export const blur = tool({ needsApproval: false, execute: () => new Blob([new Uint8Array(9)], { type: "image/png" }) });`;
  const { run, sent } = await looking({
    files: { "camera.js": camera },
    task: { inputs: [], tools: ["demo", "camera"] },
    config: {
      tools: { demo: { command: process.execPath, args: [server, "stdio"] }, camera: { module: "camera.js" } },
    },
    model: { provider: "anthropic" },
    script: counted({
      strong: [
        [call("get-tiny-image"), call("snap"), call("blur")],
        ({ results }) => [view(results[0].match(/Saved as (\S+)/)[1])],
        ANSWER,
      ],
    }),
  });
  expect((await run()).json.status).toBe("accepted");
  const [first, second, third] = sent("strong");
  expect([first, second].map((request) => toolsOf(request).includes("view"))).toEqual([false, true]);
  expect(third.images.map(({ width }) => width)).toEqual([20, 1568, 20]);
  expect(second.results[2]).toMatch(/is not a PDF, or an image/);
});

/** Reads a note, and then views `each` images in each of `replies` replies. It keeps its own count, since a cut may hide its past. */
function viewer(replies, each, path) {
  let step = 0;
  return () => {
    if (++step === 1) return { calls: [call("read_file", { path: "note.txt" })] };
    return { calls: step > replies + 1 ? ANSWER : Array(each).fill(view(path)), signed: true };
  };
}
const NOTE = { "note.txt": "Keep this. ".repeat(100) };

test("when the window fills, old images go before any text, and whatif agrees with the bill", async () => {
  const { run, sent, events, errand } = await looking({
    files: { ...NOTE, ...FILES },
    model: { provider: "anthropic", contextWindow: 9000 },
    script: viewer(9, 1, "wide.webp"),
  });
  const { json } = await run();
  const last = sent("strong").at(-1);
  expect([json.status, json.agents[0].context.cuts > 0, last.images.length < 9]).toEqual(["accepted", true, true]);
  expect(textOf(last)).toContain(NOTE["note.txt"]);
  expect(textOf(last)).toContain("This result's images are no longer shown");
  expect(sent("strong").filter(({ usage }) => usage.uncachedInput > 9000)).toEqual([]);
  expectReservationsToHold(await events(json.id));

  const [auto, full] = (await errand("whatif", json.id, "--json", "--policy", "auto,full")).json.rows;
  expect([auto.usd, full.usd > auto.usd]).toEqual([json.usd, true]);
});

test("a policy of the user's sees each image's size, and drops an image or rewrites around it", async () => {
  const policy = `export default ({ turns }) => ({
    turns: turns.map((turn) => turn.role === "user" ? turn : { ...turn, text: "Rewritten.",
      calls: turn.calls.map((call) => (call.images?.[0].width > 1000 ? { ...call, images: [] } : call)) }),
  });`;
  const { run, sent } = await looking({
    files: { ...FILES, "narrow.js": policy },
    task: { context: { policy: "narrow" } },
    config: { policies: { narrow: "./narrow.js" } },
    script: steps({ strong: [[view("wide.webp"), view("small.png")], [call("list_files")], ANSWER] }),
  });
  expect((await run()).json.status).toBe("accepted");
  expect(sent("strong").map(({ images }) => images.map(({ width }) => width))).toEqual([[], [64], [64]]);
});

const JUDGED = { ...ANSWER_TASK.output, checks: [{ rubric: { criteria: ["It is blue."], model: "cheap" } }] };
const PASS = [call("verdict", { criteria: [{ pass: true, reason: "It is." }] })];

test("a judge may look at the inputs, and is pointed to `view` if it tries to read an image", async () => {
  const script = steps({ strong: [ANSWER], cheap: [[view("small.png"), call("read_file", { path: "a.avif" })], PASS] });
  const { run, sent } = await looking({
    files: { ...FILES, "a.avif": picture({ format: "AVIF" }) },
    task: { output: JUDGED },
    script,
  });
  expect([(await run()).json.status, sent("cheap")[1].images[0].bytes]).toEqual(["accepted", SMALL]);
  expect(sent("cheap")[1].results[1]).toContain("To see it, use `view`.");
});

test("a tool of the user's keeps the name `view`, and a judge does not get that tool", async () => {
  const own = `import { tool } from "errand"; export const view = tool({ needsApproval: false, execute: () => "Mine." });`;
  const { run, sent } = await looking({
    files: { ...FILES, "own.js": own },
    task: { tools: ["own"], output: JUDGED },
    config: { tools: { own: { module: "own.js" } } },
    script: steps({ strong: [[call("view")], ANSWER], cheap: [PASS] }),
  });
  expect([(await run()).json.status, sent("strong")[1].results]).toEqual(["accepted", ["Mine."]]);
  expect(toolsOf(sent("cheap")[0])).not.toContain("view");
});

test("even under `full`, no request holds more images than providers take", async () => {
  const { run, sent } = await looking({
    files: { ...NOTE, ...FILES },
    task: { context: { policy: "full" } },
    script: viewer(3, 26, "small.png"),
  });
  expect((await run()).json.status).toBe("accepted");
  expect(sent("strong").map(({ images }) => images.length)).toEqual([0, 0, 25, 50, 25]);
  expect(sent("strong")[2].results.at(-1)).toContain("View it in your next reply.");
});

test("a Mistral server that takes two images in a request is asked again with only the first", async () => {
  const tooMany = { status: 400, body: { error: { message: "At most 2 image(s) may be provided in one request." } } };
  const look = viewer(1, 5, "small.png");
  const { run, sent } = await looking({
    files: { ...NOTE, ...FILES },
    model: { model: "pixtral-12b", vision: undefined },
    script: ({ images }) => (images.length > 2 ? tooMany : look()),
  });
  expect((await run()).json.status).toBe("accepted");
  expect(sent("pixtral-12b").map(({ images }) => images.length)).toEqual([0, 0, 5, 1]);
});

test("a server that takes no images stops the run at once, with the fix", async () => {
  const refusal = {
    status: 500,
    body: { error: { message: "image input is not supported - hint: provide the mmproj" } },
  };
  const { run, sent } = await looking({ script: steps({ strong: [[view("small.png")], refusal] }) });
  expect((await run()).stdout).toContain("give it `vision: false` in the config");
  expect(sent("strong")).toHaveLength(2);
});
