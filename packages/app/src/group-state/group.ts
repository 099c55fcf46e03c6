import { type Bus, Group } from "@errand/bus";
import { UsageError } from "@errand/protocol";

export { Group, type GroupDraft, type GroupItem, groupIdOf, strongerHalt } from "@errand/bus";

/** Finds a group by its id, or by the key that it was started with. */
export async function getGroup(bus: Bus, idOrKey: string): Promise<Group> {
  const group = await Group.find(bus, idOrKey);
  if (!group) throw new UsageError(`There is no batch ${idOrKey}. \`errand runs\` gives a batch's id beside its runs.`);
  return group;
}
