import { openErrand } from "./errand.js";
import { buildSqlite, installPeers } from "./install.js";
import { openPeer } from "./peer.js";
import { findPostgres, startPostgres } from "./postgres.js";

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

/** @typedef {{ title: string, prepare?: () => unknown, open: (url: string) => Promise<Contender> }} Entry */

/** @type {(title: string, channel: "default" | "delta") => Entry} */
const langGraph = (title, channel) => ({
  title,
  prepare() {
    installPeers();
    buildSqlite();
  },
  open: (url) => openPeer("langgraph.js", { url, channel }),
});

/** @type {(title: string, synchronousCommit: "on" | "off") => Entry} */
const dbos = (title, synchronousCommit) => ({
  title,
  prepare() {
    findPostgres();
    installPeers();
  },
  async open(url) {
    const postgres = await startPostgres(synchronousCommit);
    const peer = await openPeer("dbos.js", { url, database: postgres.url });
    return { ...peer, storedBytes: async () => postgres.bytes(), close: () => peer.close().finally(postgres.stop) };
  },
});

/** @type {Record<string, Entry>} */
export const CONTENDERS = {
  bare: { title: "bare loop", open: (url) => openPeer("bare.js", { url }) },
  langgraph: langGraph("LangGraph", "default"),
  "langgraph-delta": langGraph("LangGraph, delta channel", "delta"),
  dbos: dbos("DBOS", "on"),
  "dbos-unsynced": dbos("DBOS, commits not synced", "off"),
  errand: { title: "errand", open: openErrand },
};
