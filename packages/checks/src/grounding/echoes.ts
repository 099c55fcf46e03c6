import { type Problems, place, show } from "../problems.ts";
import type { TextFile } from "../records/format.ts";
import { argumentsFile, resultFile, type SourceTexts } from "../tool-results.ts";
import { type Claimed, claimsOf, Grounding } from "./grounded.ts";

const ECHO = "came from a tool only after an agent had passed it to a tool, so it has no source. Leave it out.";

/**
 * Finds the values that an agent wrote itself and a tool gave back. A true result also repeats its key or its filter,
 * so such a value passes if the same result has another value of the record, which no agent had written.
 */
export function findEchoes(records: unknown[], fields: string[], texts: SourceTexts): Claimed[] {
  const { inputs, toolUses } = texts;
  if (toolUses.length === 0) return [];
  const claims = claimsOf(records, fields);
  const passed = foundIn(claims, toolUses.map(argumentsFile));
  const open = new Set(passed);
  for (const claim of foundIn(passed, inputs)) open.delete(claim);
  const [written, returned] = [new Set<Claimed>(), new Set<Claimed>()];
  let pending = claims;
  for (const [index, use] of toolUses.entries()) {
    const openRecords = new Set(Array.from(open, ({ index }) => index));
    pending = pending.filter(({ index }) => openRecords.has(index));
    for (const claim of foundIn(pending, [argumentsFile(use)])) written.add(claim);
    const found = foundIn(pending, [resultFile(use, index)]);
    const confirmed = new Set(found.filter((claim) => !written.has(claim)).map(({ index }) => index));
    for (const claim of found) {
      returned.add(claim);
      if (confirmed.has(claim.index)) open.delete(claim);
    }
  }
  // A value that no tool returned is refused as invented.
  return [...open].filter((claim) => returned.has(claim));
}

export function reportEchoes(echoes: Claimed[], problems: Problems): void {
  for (const { index, path, value } of echoes) {
    problems.add(`echo ${path[0]}`, () => `${place(index, ...path)}: ${show(value)} ${ECHO}`);
  }
}

function foundIn(claims: Claimed[], files: TextFile[]): Claimed[] {
  const grounding = new Grounding(claims, files);
  return claims.filter(({ claim }) => grounding.found(claim));
}
