// Runs a cell in an agent's session, which is first brought up to where the transcript says that it is.
import { count, digest, FileList, LLM_CALLS_MAX, type SessionChange, type StoredCell } from "@errand/protocol";
import type { Agent } from "../agent.ts";
import { Cell, CellRecord } from "../sessions/cell.ts";
import type { LiveSession, Slot } from "../sessions/store.ts";
import { answerRound } from "./cell-calls.ts";

type Language = SessionChange["language"];

export interface CellResult {
  output: string;
  error: string | undefined;
  dropped: string[] | undefined;
  /** What the model must know of its session. */
  notice: string | undefined;
}

/** Calls that are refused cost nothing, so a cell could go on making them. */
const ROUNDS_MAX = 2 * LLM_CALLS_MAX;

const RESET =
  "[The session was reset, and its earlier variables are gone: it was lost, and its cells did not do the same when run again.]";
const UNDONE = "[The session is reset to how it was before this cell.]";
const DIVERGED =
  "The cell had to be run again, and made other calls than before, so it was stopped. Keep the time and chance out of prompts.";

/** The cell's changes go to the agent's workspace. While the cell waits for its calls, the agent is parked. */
export function runCell(agent: Agent, key: string, language: Language, code: string): Promise<CellResult> {
  const { workspace, runtime } = agent;
  const files = [...workspace.refs].sort(([a], [b]) => (a < b ? -1 : 1));
  const listing = JSON.stringify(files);
  const id = digest(JSON.stringify([key, code, files.map(([path, { hash }]) => [path, hash])]));

  return runtime.sessions.use(`${agent.run} ${agent.id} ${language}`, async (slot) => {
    const session = await restore(agent, slot, language, id);
    const { interpreter, wasReset } = session;
    const cell = session.waiting ?? new Cell(agent, interpreter, id, code, files);
    if (!session.waiting) await cell.advance(agent);
    session.waiting = cell;
    const problem = await finish(agent, key, cell);
    if (problem) interpreter.close();

    const { output, last } = cell;
    if (!interpreter.alive) {
      agent.sessionChange = { language, wasReset };
      return { output, error: problem ?? last.error, dropped: [], notice: wasReset ? RESET : UNDONE };
    }
    const [record, stored] = await Promise.all([
      workspace.blobs.put(JSON.stringify({ ...cell.record, trace: cell.trace })),
      workspace.blobs.put(listing),
    ]);
    slot.session = { interpreter, cells: [...session.cells, record.hash], wasReset: false };
    agent.sessionChange = { language, wasReset, cell: { record, files: stored } };
    workspace.change([...new Map(cell.workspace.changes)]);
    return { output, error: last.error, dropped: last.dropped, notice: wasReset ? RESET : undefined };
  });
}

/** @returns why the cell must be stopped, if it must */
async function finish(agent: Agent, key: string, cell: Cell): Promise<string | undefined> {
  while (cell.last.calls.length > 0) {
    if (cell.record.rounds.length >= ROUNDS_MAX)
      return `Stopped at the limit of ${count(ROUNDS_MAX, "call")} in a row.`;
    const round = await answerRound(agent, key, cell);
    if (!round) return DIVERGED;
    await cell.advance(agent, round);
  }
  return undefined;
}

/** A session that has run all the transcript's cells and no others, or else an empty session that `wasReset`. */
async function restore(agent: Agent, slot: Slot, language: Language, cellId: string): Promise<LiveSession> {
  const cells = agent.transcript.cells[language];
  async function open(wasReset: boolean): Promise<LiveSession> {
    slot.session?.interpreter.close();
    const interpreter = await agent.runtime.sandbox.openSession(language, agent.workspace.files, agent.runtime.revoked);
    slot.session = { interpreter, cells: [], wasReset };
    return slot.session;
  }

  const found = slot.session;
  const isUsable =
    found?.interpreter.alive &&
    found.cells.every((hash, index) => hash === cells[index]?.record.hash) &&
    (found.waiting ? found.waiting.id === cellId : !found.wasReset);
  if (isUsable && found.waiting) return found;
  const session = isUsable ? found : await open(false);
  for (const cell of cells.slice(session.cells.length)) {
    if (!(await replay(agent, session, cell))) return open(true);
    session.cells.push(cell.record.hash);
  }
  return session;
}

/**
 * Runs a finished cell again on the files that it had. Its calls get their recorded answers, and its changes are dropped.
 * @returns whether the cell did what it had done
 */
async function replay(agent: Agent, { interpreter }: LiveSession, stored: StoredCell): Promise<boolean> {
  const { blobs } = agent.workspace;
  const { code, rounds, trace } = CellRecord.parse(JSON.parse(await blobs.get(stored.record)));
  const files = FileList.parse(JSON.parse(await blobs.get(stored.files)));
  const cell = new Cell(agent, interpreter, "", code, files);
  const recorded = new Map(rounds.flatMap((round) => round.answers.map((answer) => [answer.id, { answer, round }])));
  await cell.advance(agent);
  while (cell.ids.length > 0) {
    const found = cell.ids.flatMap((id) => recorded.get(id) ?? []);
    if (found.length < cell.ids.length) return false;
    const handed = [...new Set(found.map(({ round }) => round))].flatMap((round) => round.files);
    await cell.advance(agent, { answers: found.map(({ answer }) => answer), files: handed });
  }
  return interpreter.alive && cell.trace === trace;
}
