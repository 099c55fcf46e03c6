import type { EventOf } from "../stored/events.ts";
import type { FileList } from "../stored/files.ts";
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

/** The files of a worker's report, under the worker's id. */
export const reportedFiles = ({ id, reported, workspace }: Agent): FileList =>
  (reported?.report.files ?? []).flatMap((path) => {
    const ref = workspace.get(path);
    return ref ? [[`${id}/${path}`, ref]] : [];
  });

export function handOverFiles(worker: Agent, parent: Agent): void {
  worker.isOutstanding = false;
  for (const [path, ref] of reportedFiles(worker)) {
    parent.workspace.set(path, ref);
    parent.written.add(path);
  }
}
