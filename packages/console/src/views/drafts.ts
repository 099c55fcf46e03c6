import { Drafts } from "@errand/app/drafts";
import type { Bus } from "@errand/bus";
import type { Run } from "@errand/protocol";

const AGENTS_MAX = 4;

/** The replies that are being written now. */
export type DraftsView = { agent: string; text: string }[];

export async function draftsView(bus: Bus, run: Run): Promise<DraftsView> {
  const drafts = new Drafts(bus, run);
  await drafts.refresh();
  return Array.from(drafts.current, ([agent, text]) => ({ agent, text })).slice(0, AGENTS_MAX);
}
