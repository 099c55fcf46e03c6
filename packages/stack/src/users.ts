import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { permissionsOf } from "@errand/bus";
import { nkeys } from "@nats-io/transport-node";
import { STACK_REQUESTS } from "./control.ts";
import { type User, writeWhole } from "./home.ts";

/**
 * Gives each user an nkey seed, unless it has one, and writes the NATS config that lets each do only what it needs.
 * @returns the path of that config, which holds no secret
 */
export function writeUsers(folder: string, names: readonly User[]): string {
  const users = names.map((user) => {
    const seed = join(folder, `${user}.nk`);
    if (!existsSync(seed)) writeWhole(seed, nkeys.createUser().getSeed());
    const { publish, subscribe } = permissionsOf(user === "supervisor" ? "client" : user);
    if (user === "supervisor") subscribe.push(STACK_REQUESTS);
    const nkey = nkeys.fromSeed(Buffer.from(readFileSync(seed, "utf8").trim())).getPublicKey();
    return { nkey, permissions: { publish, subscribe, allow_responses: true } };
  });
  const path = join(folder, "users.conf");
  writeWhole(path, `authorization: ${JSON.stringify({ timeout: 10, users }, null, 2)}\n`, 0o644);
  return path;
}
