export { Client, type StartOptions } from "./client.ts";
export { type LoadedConfig, loadConfig } from "./config.ts";
export { readText } from "./decode.ts";
export { explain } from "./explain.ts";
export { shown } from "./paths.ts";
export { readRecording, recordingOf } from "./recording.ts";
export type { RunHandle } from "./run.ts";
export { applySetting, splitPair } from "./settings.ts";
export { LoadedTask, type TaskFlags } from "./task.ts";
