import { type Agent, clip, count, type ExternalCall, lineage, type Run } from "@errand/protocol";

const LISTED_MAX = 50;
const ARGUMENTS_MAX = 200;

const isUnder = (head: Agent, { agent }: ExternalCall): boolean => lineage(agent).includes(head);

/**
 * Whether a worker or its descendants have a call that has started and not finished. Ending the worker would cut that
 * call off, or drop the question whether it took effect.
 */
export const hasEffectInDoubt = ({ external }: Run, head: Agent): boolean =>
  external.open.values().some((call) => call.starts > 0 && isUnder(head, call));

/**
 * The calls that a worker and its descendants have made to the user's tools, so that whoever takes over does not repeat
 * them.
 */
export function effectsOf({ external, plan }: Run, head: Agent): string[] | undefined {
  const made = external.reviewed.flatMap((call) => {
    const { request, result } = call;
    if (call.starts === 0 || request.kind !== "tool" || !isUnder(head, call)) return [];
    const outcome = !result?.file ? "cut off" : result.isError ? "gave an error" : "done";
    const isIdempotent = plan.tools?.some(({ name, idempotent }) => name === request.tool && idempotent);
    const line = `${request.tool} ${clip(JSON.stringify(request.arguments), ARGUMENTS_MAX)}: ${outcome}`;
    return { line, rank: Number(!isIdempotent) };
  });
  const lines = made.sort((a, b) => b.rank - a.rank).map(({ line }) => line);
  if (lines.length > LISTED_MAX) lines.push(`and ${count(lines.splice(LISTED_MAX).length, "more call")}`);
  return lines.length > 0 ? lines : undefined;
}
