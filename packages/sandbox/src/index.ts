export { probeSandbox } from "./probe.ts";
export { Sandbox } from "./sandbox.ts";
