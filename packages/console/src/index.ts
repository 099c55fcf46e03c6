export { serveConsole } from "./server.ts";
