// Two small calls that show whether a model works as errand needs. They are no part of any run.
import {
  type Charge,
  costOfCall,
  count,
  type Failure,
  type Image,
  inputTokens,
  type Model,
  type ModelOutcome,
  type Reply,
  refOf,
  secretVariables,
  type Turn,
  toUsd,
  worstCostOfCall,
} from "@errand/protocol";
import { parseObject } from "./json.ts";
import { renderRequest } from "./render.ts";
import { send } from "./send.ts";
import { canSee } from "./vision.ts";

const OUTPUT_CAP = 2048;
const CALL_MS = 120_000;
const TOOL = {
  name: "say",
  description: "Says one word.",
  parameters: { type: "object", properties: { word: { type: "string" } }, required: ["word"] },
};
/** Providers cache no prefix of fewer than about a thousand tokens, so the text is padded. */
const SYSTEM = `This is a test of your connection. Reply only by calling \`say\`. Ignore these numbers: ${Array.from({ length: 600 }, (_, number) => number).join(" ")}`;
const GREEN_SQUARE =
  "iVBORw0KGgoAAAANSUhEUgAAAEAAAABAAQMAAACQp+OdAAAAA1BMVEUAqgDzkmm5AAAAD0lEQVR42mNgGAWjgHwAAAJAAAHgTR1EAAAAAElFTkSuQmCC";
const IMAGE: Image = { file: refOf(GREEN_SQUARE), mediaType: "image/png", width: 64, height: 64 };

interface Finding {
  status: "ok" | "note" | "problem";
  detail: string;
}

/** `unconfirmedUsd` is the most that the calls with no reported usage can have cost. */
export interface Probe {
  findings: Partial<Record<"call" | "key" | "tools" | "usage" | "caching" | "vision", Finding>>;
  usd: number;
  unconfirmedUsd: number;
}

const ok = (detail: string): Finding => ({ status: "ok", detail });
const note = (detail: string): Finding => ({ status: "note", detail });
const problem = (detail: string): Finding => ({ status: "problem", detail });

/** The second call sends the first reply back with a result, as an agent would, and an image if the model can see. */
export async function probeModel(model: Model, env: NodeJS.ProcessEnv): Promise<Probe> {
  const probe: Probe = { findings: {}, usd: 0, unconfirmedUsd: 0 };
  const unset = secretVariables(model).find((name) => !env[name]?.trim());
  if (unset) return { ...probe, findings: { key: problem(`${unset} is not set.`) } };

  async function call(turns: Turn[]): Promise<ModelOutcome> {
    const [maxOutputTokens, began] = [Math.min(model.maxOutputTokens, OUTPUT_CAP), Date.now()];
    const base64 = new Map([[IMAGE.file.hash, GREEN_SQUARE]]);
    const request = renderRequest(model, { system: SYSTEM, tools: [TOOL], turns, base64, maxOutputTokens });
    const apiKey = model.apiKeyEnv && env[model.apiKeyEnv];
    const outcome = await send(model, request, { apiKey, env, signal: AbortSignal.timeout(CALL_MS) });
    const { charge } = outcome;
    if (typeof charge === "object") probe.usd += toUsd(costOfCall(model, charge, began, Date.now()));
    if (charge === "unknown")
      probe.unconfirmedUsd += toUsd(worstCostOfCall(model, request.body.length, request.cap, began));
    return outcome;
  }

  const asked: Turn = { role: "user", text: "Say hello." };
  const first = await call([asked]);
  if ("failure" in first) return { ...probe, findings: findingsOf(first.failure, first.charge) };
  const { reply } = first;
  const shows = canSee(model) && reply.calls.length > 0;
  const result = shows ? { text: "Now say the colour of this image.", images: [IMAGE] } : { text: "Now say goodbye." };
  const answered: Turn = { role: "assistant", reply, results: reply.calls.map(() => result) };
  const second = await call(reply.calls.length > 0 ? [asked, answered] : [asked]);
  const failure = "failure" in second ? second.failure.message : undefined;
  const findings = {
    key: ok("accepted"),
    tools: failure && !shows ? problem(`The second call failed. ${failure}`) : toolsIn(reply),
    usage: usageIn(first.charge),
    caching: cachingIn(second.charge),
    vision: shows
      ? visionIn(second)
      : note(
          canSee(model)
            ? "not tried, as there was no tool call to answer"
            : "not tried. If the model can see, give it `vision: true`.",
        ),
  };
  return { ...probe, findings };
}

/** An outage says nothing of the key, and a request that was read and turned down shows that the key is good. */
function findingsOf({ kind, isInvalid, message }: Failure, charge: Charge): Probe["findings"] {
  if (isInvalid || typeof charge === "object") return { key: ok("accepted"), tools: problem(message) };
  return kind === "fatal" || kind === "quota" ? { key: problem(message) } : { call: problem(message) };
}

function toolsIn({ calls: [call] }: Reply): Finding {
  if (!call) return problem("It called no tool. Choose a model that can, or turn on the server's tool calling.");
  const isSound = call.name === TOOL.name && parseObject(call.arguments) !== undefined;
  return isSound ? ok("it called the tool") : problem("It called a tool that it was not offered, or gave no JSON.");
}

function usageIn(charge: Charge): Finding {
  if (typeof charge !== "object")
    return problem("None was reported, so each call would stay on the bill at its greatest cost.");
  return ok(`${count(inputTokens(charge), "token")} in, ${charge.output} out`);
}

function cachingIn(charge: Charge): Finding {
  if (typeof charge !== "object") return note("not known, as the second call reported no usage");
  if (charge.cacheRead > 0) return ok(`the second call read ${count(charge.cacheRead, "token")} from the cache`);
  return note("the second call read nothing from the cache, though some models cache only longer requests");
}

function visionIn(outcome: ModelOutcome): Finding {
  if ("failure" in outcome) return problem(`The call with an image failed. ${outcome.failure.message}`);
  const { text, calls } = outcome.reply;
  if (/green/i.test(text + calls.map((call) => call.arguments))) return ok("it named an image's colour");
  return note("it took an image, but did not name its colour. If it cannot see, give it `vision: false`.");
}
