import { type Agent, clip, count, lineage, type OutsideCall, type Run } from "@errand/protocol";

const LISTED_MAX = 50;
const ARGUMENTS_MAX = 200;

const isUnder = (head: Agent, { agent }: OutsideCall): boolean => lineage(agent).includes(head);

/** Ending such a worker would cut a call off, or drop the question whether one took effect. */
export const hasEffectInDoubt = ({ outside }: Run, head: Agent): boolean =>
  outside.open.values().some((call) => call.starts > 0 && isUnder(head, call));

/** What a worker and its own have done outside the run, so that whoever takes over does not do it again. */
export function effectsOf({ outside, plan }: Run, head: Agent): string[] | undefined {
  const made = outside.reviewed.flatMap((call) => {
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
