import { readFileSync } from "node:fs";
import type { App } from "@errand/app";
import { canSync, embeddedVersion, SYNC_ALWAYS, wantsSync } from "@errand/stack/durability";
import { natsConfigPath } from "@errand/stack/nats";

const SAFE = "a power cut loses no effect, acceptance or approval";
const UNSAFE = "a power cut can lose the last two minutes";

/** What a power cut can lose, as a line of `errand doctor`. A stack that is running counts as it was started. */
export async function durability({ remote, home, env }: App): Promise<{ status: "ok" | "note"; detail: string }> {
  const note = (detail: string): { status: "note"; detail: string } => ({ status: "note", detail });
  if (remote) return note(`${UNSAFE}, unless the server's config has "${SYNC_ALWAYS}". A client cannot see that.`);
  const isWanted = wantsSync(env);
  const version = await embeddedVersion(env);
  const willSync = isWanted && canSync(version);
  const syncs = home.isSupervised ? readFileSync(natsConfigPath(home), "utf8").includes(SYNC_ALWAYS) : willSync;
  if (syncs) return { status: "ok", detail: `each write is synced, so ${SAFE}` };
  if (willSync) return note(`${UNSAFE}, because the running stack does not sync. \`errand down\` ends it.`);
  if (canSync(version)) return note(`${UNSAFE}, because ERRAND_SYNC is periodic.`);
  return note(`${UNSAFE}, because NATS ${version} cannot sync each write. Name 2.10 or later in ERRAND_NATS_SERVER.`);
}
