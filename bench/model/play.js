/**
 * What the model does at one step.
 * @typedef {object} Turn
 * @property {string} [expect] the request must hold this text, so that no contender is fast by failing
 * @property {boolean} [hang] an agent's first try of this step is answered only on `release`
 * @property {{ name: string, args: object }[]} [calls]
 * @property {string} [text]
 */

/**
 * A script: the turns of errand's parent, and those that each measured agent takes.
 * @typedef {{ name: string, parent: Turn[], agent?: Turn[], agents?: number, delayMs?: number }} Play
 */

/** @typedef {{ agent: string, step: number, askedAt: number, answeredAt?: number }} Request */

/** The words in an agent's first message that tell the server who is asking. */
export const MARKER = /\[\[(\w+) (\w+)\]\]/;

/**
 * @param {string} play
 * @param {string | number} agent a measured agent's number, or `parent`
 * @returns {string}
 */
export const marker = (play, agent) => `Work as [[${play} ${agent}]].`;

/**
 * @param {string} name
 * @param {object} args
 * @param {string} [expect]
 * @returns {Turn}
 */
export const calling = (name, args, expect) => ({ calls: [{ name, args }], expect });

/** @returns {string} a name that no other play has */
export const playName = () => crypto.randomUUID().slice(0, 8);

/** @returns {number} milliseconds on the system's monotonic clock, which all processes share */
export const now = () => Number(process.hrtime.bigint()) / 1e6;
