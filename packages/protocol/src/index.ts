export * from "./config.ts";
export * from "./errors.ts";
export * from "./files.ts";
export * from "./lineup.ts";
export * from "./model.ts";
export * from "./money.ts";
export * from "./output.ts";
export * from "./text.ts";
