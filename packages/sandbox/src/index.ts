export { onPath } from "./command.ts";
export { languageOf } from "./language.ts";
export { CHILDREN_MAX, TIME_MS } from "./limits.ts";
export type { CallAnswer } from "./messages.ts";
export { Parsers } from "./parsers.ts";
export { probeLanguage, probeSandbox } from "./probe.ts";
export { Sandbox } from "./sandbox.ts";
export type { CodeCall, Session, Stretch } from "./session.ts";
