export { findNatsServer } from "./nats-server.js";
export { SetupError, which } from "./programs.js";
export { markUsed } from "./prune.js";
