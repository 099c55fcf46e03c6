import { openErrand } from "./errand.js";
import { openPeer } from "./peer.js";

/** @typedef {import("../model/play.js").Play} Play */

/**
 * @typedef {object} Contender
 * @property {(play: Play) => Promise<unknown>} run
 * @property {() => Promise<number>} workerPid the process in which the agents run
 * @property {() => Promise<number>} storedBytes it may restart the contender
 * @property {(play: Play, running: Promise<unknown>, warmUp: () => Promise<unknown>) => Promise<number>} crash
 *   kills that process, sees the play to its end, and gives the time of the kill
 * @property {() => Promise<void>} close
 */

/** @type {Record<string, { title: string, prepare?: () => unknown, open: (url: string) => Promise<Contender> }>} */
export const CONTENDERS = {
  bare: { title: "bare loop", open: (url) => openPeer("bare.js", { url }) },
  errand: { title: "errand", open: openErrand },
};
