import { findNatsServer } from "../../packages/launcher/src/index.js";

/** Fetches nats-server before the first test, so that the stacks need not each do it. */
export async function setup() {
  await findNatsServer();
}
