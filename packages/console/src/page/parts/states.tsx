import type { ComponentChildren, VNode } from "preact";
import { type Action, isOutage, type Problem, useTrouble } from "../api.ts";
import { link } from "../route.ts";

/** One of errand's own messages, in which commands stand between backticks. */
export function Words({ text }: { text: string }): VNode {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={part}>{part}</code> : part))}</>;
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children && <p>{children}</p>}
    </div>
  );
}

/** Stands in for a view that has not come. An outage has a banner of its own. */
export function Pending({ problem }: { problem: Problem | undefined }): VNode {
  if (!problem || isOutage(problem)) {
    return (
      <p class="loading" role="status">
        {problem ? "This has not come yet. The page keeps asking." : "Loading…"}
      </p>
    );
  }
  return (
    <Empty title={problem.status === 404 ? "Not found" : "This could not be read"}>
      <Words text={problem.message} /> <a href={link("/")}>Go to the list of runs</a>
    </Empty>
  );
}

export const NoSuchPage = (): VNode => (
  <Empty title="There is no such page">
    <a href={link("/")}>Go to the list of runs</a>
  </Empty>
);

export const Removed = ({ id }: { id: string }): VNode => (
  <Empty title={`${id} was removed`}>
    <a href={link("/")}>Go to the list of runs</a>
  </Empty>
);

/** Floats over the page, so that no button moves when it comes or goes. */
export function Connection(): VNode | null {
  const trouble = useTrouble();
  if (!trouble) return null;
  if (trouble === "slow") {
    return (
      <p class="outage warn" role="status">
        <strong>Still waiting.</strong> The console is slow to answer, so this page may be out of date.
      </p>
    );
  }
  return (
    <p class="outage bad" role="alert">
      <strong>Connection lost.</strong> <Words text={trouble.message} />
      {trouble.status !== 401 && " Reconnecting: this page catches up by itself."}
    </p>
  );
}

/** Says why an action failed, until the action is sent again. */
export function Setback({
  action: { phase, problem },
}: {
  action: Pick<Action<never>, "phase" | "problem">;
}): VNode | null {
  if (phase === "slow") {
    return (
      <p class="hint" role="status">
        Sent, and still waiting for an answer…
      </p>
    );
  }
  if (!problem) return null;
  return (
    <p class="refusal" role="alert">
      <strong>{phase === "unknown" ? "It is not known whether that took effect." : "That changed nothing."}</strong>{" "}
      <Words text={problem.message} />
      {phase === "unknown" && " Once it is connected, this page shows what stands. It is safe to try again."}
    </p>
  );
}

export function StillReading({ isWhole }: { isWhole: boolean }): VNode | null {
  if (isWhole) return null;
  return (
    <p class="hint" role="status">
      Older runs are still being read, so this is not yet the whole of it.
    </p>
  );
}
