export { onPath } from "./command.ts";
export { languageOf } from "./language.ts";
export { TIME_MS } from "./limits.ts";
export { Parsers } from "./parsers.ts";
export { probeLanguage, probeSandbox } from "./probe.ts";
export { Sandbox } from "./sandbox.ts";
