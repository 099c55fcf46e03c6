export { findNatsServer } from "./nats-server.js";
export { SetupError, which } from "./programs.js";
