import { STREAMS } from "@errand/protocol";
import { z } from "zod";
import type { Bus } from "../connection.ts";
import { KeyValueStore } from "../key-value.ts";

const KEY = ["detached"];

const DetachedEntry = z.object({
  /** When the group was last detached. An earlier driver that ends must not remove a later entry. */
  since: z.number(),
  cwd: z.string(),
  /** The names of the variables that the group's runs need. */
  variables: z.array(z.string()),
  /** The variables that chose the group's config and models, as they were. No key is among them. */
  pinned: z.record(z.string(), z.string()),
  /** Whether the runs use the user's tools, database or cloud account, where a stray shell's variables could misdirect them. */
  hasEffects: z.boolean(),
});
export type DetachedEntry = z.infer<typeof DetachedEntry>;

const List = z.object({ version: z.literal(1), groups: z.record(z.string(), DetachedEntry) });
type List = z.infer<typeof List>;

const storeOn = (bus: Bus): KeyValueStore<List> => new KeyValueStore(bus, STREAMS.batches, List);

/** The detached groups that are not over, by id. */
export const detachedGroups = async (bus: Bus): Promise<List["groups"]> =>
  (await storeOn(bus).get(KEY)).value?.groups ?? {};

export async function addDetached(bus: Bus, id: string, entry: DetachedEntry): Promise<void> {
  await storeOn(bus).change(KEY, { version: 1, groups: {} }, (list) => ({
    ...list,
    groups: { ...list.groups, [id]: entry },
  }));
}

/** Takes a group off the list, so that the group no longer goes on by itself. */
export async function removeDetached(bus: Bus, id: string, entry: DetachedEntry | undefined): Promise<void> {
  if (!entry) return;
  await storeOn(bus).change(KEY, { version: 1, groups: {} }, (list) => {
    const { [id]: listed, ...groups } = list.groups;
    return listed?.since === entry.since ? { ...list, groups } : undefined;
  });
}
