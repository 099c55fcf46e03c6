// Each verb is a module of its own, such as "@errand/app/resume", so that a command loads only the code that it runs.
export { App, type AppOptions } from "./app.ts";
export { RunHandle } from "./run.ts";
export { Session } from "./session.ts";
