import type { ComponentChildren, VNode } from "preact";
import { isOutage, type Problem } from "../api.ts";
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
        Loading…
      </p>
    );
  }
  return (
    <Empty title={problem.status === 404 ? "Not found" : "This could not be read"}>
      <Words text={problem.message} /> <a href={link("/")}>Go to the list of runs</a>
    </Empty>
  );
}

export function Refusal({ problem }: { problem: Problem | undefined }): VNode | null {
  if (!problem) return null;
  return (
    <p class="refusal" role="alert">
      <Words text={problem.message} />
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
