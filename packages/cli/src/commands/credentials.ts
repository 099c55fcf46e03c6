import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { messageOf, oneLine, ROLES, UsageError } from "@errand/protocol";
import { writeUsers } from "@errand/stack/users";
import { print, printJson } from "../view/terminal.ts";

/** `errand credentials`: a NATS user for each service, for a bus of your own. */
export async function credentials(folder: string, { json }: { json?: boolean }): Promise<number> {
  try {
    mkdirSync(folder, { recursive: true });
    const users = writeUsers(folder, ROLES);
    const seeds = Object.fromEntries(ROLES.map((role) => [role, join(folder, `${role}.nk`)]));
    if (json) printJson({ users, seeds });
    else
      print(
        `Include ${oneLine(users)} in the NATS config. Give each service its own seed, as ERRAND_CREDS:\n${Object.values(
          seeds,
        )
          .map((seed) => `  ${oneLine(seed)}`)
          .join("\n")}`,
      );
    return 0;
  } catch (cause) {
    throw new UsageError(`Cannot write the credentials: ${messageOf(cause)}. Name a folder that you can write.`, {
      cause,
    });
  }
}
