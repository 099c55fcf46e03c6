// The work that every contender does: a loop of `read_file` calls, and a `report` to end it.
import { createHash } from "node:crypto";
import { calling, marker, playName } from "./model/play.js";

export const FILE = "notes.txt";
const RESULT_CHARACTERS = 2048;
const FILE_CHARACTERS = 16_384;
/** Each result starts elsewhere in one small file, so none is stored as a copy of another and the input weighs little. */
const STRIDE = 23;

export const TEXT = createHash("shake256", { outputLength: FILE_CHARACTERS })
  .digest()
  .reduce((text, byte) => text + "abcdefghijklmnopqrstuvwxyz      "[byte % 32], "");

/** These are errand's own definitions, for a worker that is granted `read_file`. */
export const TOOLS = [
  {
    type: "function",
    function: {
      name: "read_file",
      description: "Reads part of a file. offset and length are in characters, from 0; length defaults to 6000.",
      parameters: {
        type: "object",
        properties: { path: { type: "string" }, offset: { type: "integer" }, length: { type: "integer" } },
        required: ["path"],
      },
    },
  },
  {
    type: "function",
    function: {
      name: "report",
      description: "Ends your work. Keep it short: anything large belongs in a file.",
      parameters: {
        type: "object",
        properties: {
          status: { type: "string", enum: ["done", "partial", "blocked"] },
          summary: { type: "string" },
          files: { description: "to hand over; default: all that you wrote", type: "array", items: { type: "string" } },
          data: { description: "a small result, as any JSON" },
          checked: { description: "what you verified", type: "string" },
          unsure: { description: "what you could not", type: "string" },
        },
        required: ["status", "summary"],
      },
    },
  },
];

/**
 * The peers' `read_file`, with the same result as errand's.
 * @param {{ offset: number, length: number }} args
 * @returns {string}
 */
export const readFile = ({ offset, length }) =>
  `[Characters ${offset} to ${offset + length} of ${TEXT.length}]\n${TEXT.slice(offset, offset + length)}`;

/**
 * @param {{ agents: number, steps: number, delayMs?: number, hangAt?: number }} shape a step is one call to the model
 * @returns {import("./model/play.js").Play}
 */
export function reading({ agents, steps, delayMs, hangAt }) {
  const name = playName();
  const agent = Array.from({ length: steps }, (_, step) => {
    const lastEnd = (step - 1) * STRIDE + RESULT_CHARACTERS;
    const expect = step > 0 ? TEXT.slice(lastEnd - 40, lastEnd).trim() : undefined;
    const read = calling("read_file", { path: FILE, offset: step * STRIDE, length: RESULT_CHARACTERS }, expect);
    const turn = step < steps - 1 ? read : calling("report", { status: "done", summary: "Read." }, expect);
    return { ...turn, hang: step === hangAt };
  });
  const calls = Array.from({ length: agents }, (_, index) => ({
    name: "delegate",
    args: { task: marker(name, index), tools: ["read_file"] },
  }));
  return { name, agents, delayMs, agent, parent: [{ calls }, { text: "Done." }] };
}
