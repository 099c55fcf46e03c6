import type { Bus } from "@errand/bus";
import type { BatchSummary } from "@errand/protocol";
import { Group, getGroup } from "../group-state/group.ts";
import { groupResult } from "./result.ts";

/** Newest first. */
export async function* listGroups(bus: Bus): AsyncGenerator<BatchSummary> {
  for (const { id } of await Group.records(bus)) yield groupResult(await getGroup(bus, id));
}
