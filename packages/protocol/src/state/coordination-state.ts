import type { EventOf } from "../stored/events.ts";
import { type Agent, agentOf, type Run } from "./state.ts";

export function foldCoordination(
  run: Run,
  agent: Agent,
  event: EventOf<"message.sent" | "wait.started" | "wait.ended">,
): void {
  const { key } = event;
  switch (event.type) {
    case "message.sent": {
      const { sender, from } = event.message;
      agent.unread.push(event.message);
      (sender === "person" ? run.messageIds : agentOf(run, from).sent).add(key);
      break;
    }
    case "wait.started":
      agent.wait = { ...event.wait, key };
      run.waiters.add(agent);
      if (event.wait.until === "stop") for (const id of event.wait.workers) agentOf(run, id).isStopped = true;
      break;
    case "wait.ended": {
      const workers = event.finished.map((id) => agentOf(run, id));
      for (const worker of workers.filter(({ isOutstanding }) => isOutstanding)) handOverFiles(worker, agent);
      const reports = workers.flatMap(({ reported }) => reported ?? []);
      agent.waits.set(key, { cause: event.cause, reports, running: event.running });
      dropWait(run, agent);
    }
  }
}

export function dropWait(run: Run, agent: Agent): void {
  agent.wait = undefined;
  run.waiters.delete(agent);
}

/** Puts the files of a worker's report under its id among its parent's files. */
export function handOverFiles(worker: Agent, parent: Agent): void {
  worker.isOutstanding = false;
  for (const path of worker.reported?.report.files ?? []) {
    const ref = worker.workspace.get(path);
    if (!ref) continue;
    parent.workspace.set(`${worker.id}/${path}`, ref);
    parent.written.add(`${worker.id}/${path}`);
  }
}
