import { CONTENDERS } from "./contenders/index.js";
import { reading } from "./work.js";

/** @typedef {import("./contenders/index.js").Contender} Contender */
/** @typedef {{ model: import("./model/model.js").Model, names: string[], repeat: number }} Setting */

export const WARM_UP = { agents: 8, steps: 15 };

/**
 * @param {number[]} values
 * @returns {number}
 */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * @param {import("./model/model.js").Model} model
 * @param {Contender} contender
 * @param {Parameters<typeof reading>[0]} shape
 * @returns {Promise<number>} milliseconds at the server, from the agents' first request to their last response
 */
export async function time(model, contender, shape) {
  const play = reading(shape);
  const requests = await model.perform(play, () => contender.run(play));
  return Math.max(...requests.map((one) => one.answeredAt)) - Math.min(...requests.map((one) => one.askedAt));
}

/**
 * Measures each in turn, round after round, so that a busy moment does not fall on one alone.
 * @param {string[]} names
 * @param {number} rounds
 * @param {(name: string) => Promise<number>} measure
 * @returns {Promise<Record<string, number[]>>} each round's sample
 */
export async function sampleInTurn(names, rounds, measure) {
  const samples = new Map(names.map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const name of round % 2 ? names.toReversed() : names) samples.get(name).push(await measure(name));
  }
  for (const [name, values] of samples) console.error(`  ${name}: ${values.map(Math.round).join(" ")}`);
  return Object.fromEntries(samples);
}

/**
 * The medians of `sampleInTurn`.
 * @type {(...args: Parameters<typeof sampleInTurn>) => Promise<Record<string, number>>}
 */
export async function interleave(...args) {
  return Object.fromEntries(Object.entries(await sampleInTurn(...args)).map(([name, all]) => [name, median(all)]));
}

/**
 * Starts contenders anew, for as long as `use` runs.
 * @template T
 * @param {string[]} names
 * @param {(name: string) => Promise<Contender>} open
 * @param {(contenders: Record<string, Contender>) => Promise<T>} use
 * @returns {Promise<T>}
 */
export async function withContenders(names, open, use) {
  const contenders = {};
  try {
    for (const name of names) contenders[name] = await open(name);
    return await use(contenders);
  } finally {
    await Promise.all(Object.values(contenders).map((contender) => contender.close()));
  }
}

/**
 * @param {{ url: string }} model
 * @returns {(name: string) => Promise<Contender>}
 */
export const byName = (model) => (name) => CONTENDERS[name].open(model.url);
