import type { VNode } from "preact";
import type { NamedFile, Note } from "../../views/notes.ts";
import { bytes, duration } from "../format.ts";
import { agentLink, eventLink, fileLink, type Query } from "../route.ts";

export const EventLink = ({ run, number }: { run: string; number: number }): VNode => (
  <a class="event" href={eventLink(run, number)} aria-label={`Event #${number}`}>
    #{number}
  </a>
);

export const FileLink = ({ run, file, query }: { run: string; file: NamedFile; query?: Query }): VNode => (
  <a class="path" href={fileLink(run, file, query)}>
    {file.path}
  </a>
);

export function FileLinks({ run, files }: { run: string; files: NamedFile[] }): VNode | null {
  if (files.length === 0) return null;
  return (
    <ul class="meta" aria-label="Files">
      {files.map((file) => (
        <li key={file.path}>
          <FileLink run={run} file={file} /> <span class="hint">{bytes(file.size)}</span>
        </li>
      ))}
    </ul>
  );
}

export function Notes({ run, notes }: { run: string; notes: Note[] }): VNode {
  return (
    <table class="notes" aria-label="Events">
      <thead>
        <tr>
          <th scope="col">Event</th>
          <th scope="col" class="number">
            At
          </th>
          <th scope="col">Agent</th>
          <th scope="col">What happened</th>
        </tr>
      </thead>
      <tbody>
        {notes.map(({ number, ms, agent, step, text, tone, files }) => (
          <tr key={number}>
            <td>
              <EventLink run={run} number={number} />
            </td>
            <td class="number hint">{duration(ms)}</td>
            <td>{agent && <a href={agentLink(run, agent, step)}>{agent}</a>}</td>
            <td class={`said ${tone ?? ""}`}>
              <p class="text">{text}</p>
              <FileLinks run={run} files={files} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
