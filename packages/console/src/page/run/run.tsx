import type { VNode } from "preact";
import type { HeadView } from "../../views/head.ts";
import { needsWords, useAction, useView } from "../api.ts";
import { Askings } from "../parts/asking.tsx";
import { Cancel } from "../parts/cancel.tsx";
import { Labels, Status, When } from "../parts/facts.tsx";
import { NoSuchPage, Pending, Setback } from "../parts/states.tsx";
import { agentLink, link, type Route, useTitle } from "../route.ts";
import { Branch } from "./branch.tsx";
import { Drafts } from "./drafts.tsx";
import { EventPage, Events } from "./events.tsx";
import { FilePage, Files } from "./files.tsx";
import { MessageForm } from "./message.tsx";
import { Notices } from "./notices.tsx";
import { Output } from "./output.tsx";
import { Overview } from "./overview.tsx";
import type { RunProps } from "./reading.ts";
import { RequestPage } from "./request.tsx";
import { Transcript } from "./transcript.tsx";

const TABS = { "": "Overview", agents: "Transcripts", output: "Output", files: "Files", events: "Events" };

export function Run({ id, path, query }: Route & { id: string }): VNode {
  const { view: run, problem } = useView<HeadView>(`/runs/${id}`);
  // The actions are kept here, since their outcome must outlast the buttons that a change of status removes.
  const resume = useAction(`/runs/${id}/resume`);
  const cancel = useAction(`/runs/${id}/cancel`);
  useTitle(run ? `${run.task} ${id}` : id);
  if (!run) {
    return (
      <>
        {problem && <h1>Run</h1>}
        <Pending problem={problem} />
      </>
    );
  }
  return (
    <>
      <div class="heading">
        <div>
          <h1>
            <bdi>{run.task}</bdi> <span class="id">{id}</span>
          </h1>
          <div class="meta">
            <Status status={run.status} />
            {run.status === "stopped" && <span class="tag">reason: {run.reason}</span>}
            {run.replayed && <span class="tag">replayed</span>}
            {run.reused && <span class="tag">reused a script</span>}
            <When time={run.startedAt} />
            {run.batch && <a href={link(`/batches/${run.batch}`)}>{run.batch}</a>}
            {run.from && (
              <a href={agentLink(run.from.run, "parent", run.from.step)}>
                from step {run.from.step} of {run.from.run}
              </a>
            )}
            <Labels labels={run.labels} />
          </div>
        </div>
        <div class="controls">
          {run.hasParent && run.status !== "running" && run.status !== "waiting" && <Branch run={run} />}
          {!run.isOver && <Cancel action={cancel} noun="run" />}
        </div>
      </div>
      <Askings items={run.inbox} />
      <Notices run={run} resume={resume} isBrief={path.length > 0} />
      {needsWords(resume, run.status === "stopped" || run.status === "rejected") && <Setback action={resume} />}
      {needsWords(cancel, !run.isOver) && <Setback action={cancel} />}
      {run.status === "running" && !run.rows && <MessageForm run={id} />}
      <nav class="tabs" aria-label="This run">
        {Object.entries(TABS).map(([tab, name]) => (
          <a key={tab} href={link(`/runs/${id}/${tab}`)} aria-current={tab === (path[0] ?? "") ? "page" : undefined}>
            {name}
          </a>
        ))}
      </nav>
      {run.status === "running" && <Drafts run={id} />}
      <Tab key={path.join("/")} path={path} run={run} query={query} />
    </>
  );
}

function Tab({ path: [tab, name, , step], ...props }: RunProps & { path: string[] }): VNode {
  switch (tab) {
    case "agents":
      return name && step ? (
        <RequestPage {...props} agent={name} step={step} />
      ) : (
        <Transcript {...props} agent={name ?? (props.run.rows?.done ? "w1" : "parent")} />
      );
    case "output":
      return <Output {...props} />;
    case "files":
      return name ? <FilePage {...props} file={name} /> : <Files {...props} />;
    case "events":
      return name ? <EventPage {...props} number={name} /> : <Events {...props} />;
    case undefined:
      return <Overview {...props} />;
    default:
      return <NoSuchPage />;
  }
}
