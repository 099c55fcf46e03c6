import type { VNode } from "preact";
import type { HeadView } from "../../views/head.ts";
import { useView } from "../api.ts";
import { Asking } from "../parts/asking.tsx";
import { Labels, Status, When } from "../parts/facts.tsx";
import { Pending } from "../parts/states.tsx";
import { link, type Route, useTitle } from "../route.ts";
import { Cancel } from "./cancel.tsx";
import { EventPage, Events } from "./events.tsx";
import { FilePage, Files } from "./files.tsx";
import { Notices } from "./notices.tsx";
import { Output } from "./output.tsx";
import { Overview } from "./overview.tsx";
import type { RunProps } from "./reading.ts";
import { RequestPage } from "./request.tsx";
import { Transcript } from "./transcript.tsx";

const TABS = { "": "Overview", agents: "Transcripts", output: "Output", files: "Files", events: "Events" };

export function Run({ id, path, query }: Route & { id: string }): VNode {
  const { view: run, problem } = useView<HeadView>(`/runs/${id}`);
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
            <Labels labels={run.labels} />
          </div>
        </div>
        {!run.isOver && <Cancel run={id} />}
      </div>
      <Notices run={run} isBrief={path.length > 0} />
      {run.inbox.map((item) => (
        <Asking key={item.id} item={item} />
      ))}
      <nav class="tabs" aria-label="This run">
        {Object.entries(TABS).map(([tab, name]) => (
          <a key={tab} href={link(`/runs/${id}/${tab}`)} aria-current={tab === (path[0] ?? "") ? "page" : undefined}>
            {name}
          </a>
        ))}
      </nav>
      <Tab key={path.join("/")} path={path} run={run} query={query} />
    </>
  );
}

function Tab({ path: [tab, name, , step], ...props }: RunProps & { path: string[] }): VNode {
  switch (tab) {
    case "agents":
      return name && step ? (
        <RequestPage {...props} agent={name} step={Number(step)} />
      ) : (
        <Transcript {...props} agent={name ?? "parent"} />
      );
    case "output":
      return <Output {...props} />;
    case "files":
      return name ? <FilePage {...props} file={name} /> : <Files {...props} />;
    case "events":
      return name ? <EventPage {...props} number={Number(name)} /> : <Events {...props} />;
    default:
      return <Overview {...props} />;
  }
}
