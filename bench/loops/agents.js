import { marker } from "../model/play.js";

/**
 * Runs a play's agents, all at once.
 * @param {string} play
 * @param {number} agents
 * @param {(task: string) => Promise<unknown>} agent
 * @returns {Promise<void>}
 */
export async function runAgents(play, agents, agent) {
  await Promise.all(Array.from({ length: agents }, (_, index) => agent(marker(play, index))));
}
