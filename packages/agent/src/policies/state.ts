import { Validator } from "@cfworker/json-schema";
import {
  type BuiltInOptions,
  type ContextCall,
  type ContextPolicy,
  type ContextTurn,
  clip,
  isObject,
  nestsPast,
} from "@errand/protocol";
import { type BuiltInContext, fitLatest, pressureOn, recentFrom } from "./cutting.ts";

type Json = Record<string, unknown>;

const KEEP_DEFAULT = 3;
const STATE_SHARE_MAX = 0.25;
const NESTING_MAX = 32;
const PROBLEMS_MAX = 5;
const PROBLEM_LENGTH_MAX = 200;
const HEADING = "Your state:\n";
/** What the host answers for a policy's tool. */
const UNREAD = "Noted.";

const UPDATE_STATE = {
  name: "update_state",
  description:
    "Merges a patch into your state: objects merge, null deletes a key, anything else replaces it. " +
    "Call it in the same reply as your other calls.",
  inputSchema: { type: "object", properties: { patch: { type: "object" } }, required: ["patch"] },
};

/** Fixed instructions, a state that the model patches, and its latest few steps. The state lives in its own turn. */
export const state: ContextPolicy<BuiltInOptions> = (context) => {
  const instructions: ContextTurn = { role: "user", text: instructionsFor(context) };
  const isState = ({ role, text }: ContextTurn): boolean => role === "user" && text.startsWith(HEADING);
  let held: Json = JSON.parse(context.turns.find(isState)?.text.slice(HEADING.length) ?? "{}");

  const apply = (call: ContextCall): ContextCall => {
    if (call.name !== UPDATE_STATE.name || call.result !== UNREAD) return call;
    const outcome = patched(context, held, call.arguments);
    if (typeof outcome === "string") return { ...call, result: `Rolled back: ${outcome}`, isError: true };
    held = outcome;
    return { ...call, result: "Your state is updated." };
  };
  const turns = context.turns
    .filter((turn) => !isState(turn) && turn.text !== instructions.text)
    .map((turn) => (turn.role === "assistant" ? { ...turn, calls: turn.calls.map(apply) } : turn));

  const pressure = pressureOn(context);
  const from = recentFrom({ ...context, turns }, pressure.pressed ? pressure.target : undefined, KEEP_DEFAULT);
  const recent = turns.slice(from < turns.length ? from : 1);
  const cut = [
    ...turns.slice(0, 1),
    instructions,
    { role: "user", text: HEADING + JSON.stringify(held) } as const,
    ...recent,
  ];
  return { turns: pressure.pressed ? fitLatest(context, pressure, cut) : cut, tools: [UPDATE_STATE] };
};

function instructionsFor({ options: { keep = KEEP_DEFAULT, schema } }: BuiltInContext): string {
  return (
    `Each request shows only your state and your last ${keep === 1 ? "step" : `${keep} steps`}. All else is forgotten, ` +
    "so put whatever you will need again into the state as soon as you see it, with update_state: facts, what is done, " +
    `and what is next. The state that you are shown has all your patches in it.${schema === undefined ? "" : ` The state must fit this JSON Schema: ${JSON.stringify(schema)}`}`
  );
}

/** @returns the new state, or why there is none */
function patched({ options: { schema }, room, count }: BuiltInContext, held: Json, written: string): Json | string {
  const patch = patchIn(written);
  if (!patch) return 'the arguments must be JSON like {"patch": {"key": "value"}}.';
  const next = merge(held, patch);
  const [tokens, most] = [count(JSON.stringify(next)), Math.floor(STATE_SHARE_MAX * room)];
  if (tokens > most) return `the state would take ${tokens} tokens, and may take ${most}. Keep large things in files.`;
  if (schema === undefined || typeof schema === "string") return next;
  const isDraft7 = typeof schema === "object" && String(schema.$schema).includes("draft-07");
  const { errors } = new Validator(structuredClone(schema), isDraft7 ? "7" : "2020-12", false).validate(next);
  // The validator repeats each error for every keyword above it, so only the deepest errors are kept.
  const causes = errors.filter(
    ({ keywordLocation: at }) => !errors.some((other) => other.keywordLocation.startsWith(`${at}/`)),
  );
  const problems = causes
    .slice(0, PROBLEMS_MAX)
    .map(({ instanceLocation, error }) =>
      clip(`${instanceLocation.replace("#", "state")}: ${error}`, PROBLEM_LENGTH_MAX),
    );
  return errors.length > 0 ? `the state would not fit its schema. ${problems.join(" ")}` : next;
}

function patchIn(written: string): Json | undefined {
  try {
    const { patch } = JSON.parse(written);
    const value: unknown = typeof patch === "string" ? JSON.parse(patch) : patch;
    return isObject(value) && !nestsPast(value, NESTING_MAX) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** JSON Merge Patch. */
function merge(target: unknown, patch: Json): Json {
  const merged = new Map(isObject(target) ? Object.entries(target) : []);
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else merged.set(key, isObject(value) ? merge(merged.get(key), value) : value);
  }
  return Object.fromEntries(merged);
}
