import type { ComponentChildren, VNode } from "preact";
import { dateTime, dollars } from "../format.ts";
import { currentRoute, link, linkHere } from "../route.ts";

const TONES: Record<string, string> = {
  accepted: "good",
  done: "good",
  running: "busy",
  queued: "busy",
  waiting: "warn",
  stopped: "warn",
  partial: "warn",
  blocked: "warn",
  rejected: "bad",
  refused: "bad",
  failed: "bad",
};

export function Status({ status, count }: { status: string; count?: string }): VNode {
  return <span class={`status ${TONES[status] ?? ""}`}>{count ? `${count} ${status}` : status}</span>;
}

interface CostProps {
  usd: number;
  unconfirmedUsd?: number;
  /** Required, so that no cost can be shown without saying whether it was spent. */
  replayed: boolean;
}

export function Cost({ usd, unconfirmedUsd = 0, replayed }: CostProps): VNode {
  return (
    <span class="cost">
      <span>{dollars(usd)}</span>
      {replayed && <small> replayed</small>}
      {unconfirmedUsd > 0 && <small class="unconfirmed"> +{dollars(unconfirmedUsd)} unconfirmed</small>}
    </span>
  );
}

/** Each leads to the runs that share it. In a list, it `narrows` the filters that the list has. */
export function Labels({ labels, narrows }: { labels: Record<string, string>; narrows?: boolean }): VNode | null {
  const pairs = Object.entries(labels).map((pair) => pair.join("="));
  if (pairs.length === 0) return null;
  return (
    <ul class="labels" aria-label="Labels">
      {pairs.map((label) => (
        <li key={label}>
          <a href={narrows ? withLabel(label) : link("/", { label })}>{label}</a>
        </li>
      ))}
    </ul>
  );
}

export const withLabel = (label: string): string =>
  linkHere({ label: [...new Set([...currentRoute().labels, label])] });

export function When({ time }: { time: string | number }): VNode {
  const exact = new Date(time).toISOString();
  return (
    <time dateTime={exact} title={exact}>
      {dateTime(time)}
    </time>
  );
}

/** A term of a `<dl class="tiles">`. */
export function Tile(props: { name: string; note?: ComponentChildren; children: ComponentChildren }): VNode {
  return (
    <div>
      <dt>{props.name}</dt>
      <dd class="figure">{props.children}</dd>
      {props.note && <dd class="hint">{props.note}</dd>}
    </div>
  );
}
