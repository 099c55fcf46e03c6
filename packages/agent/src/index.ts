export { type HolderOptions, holdAgents } from "./holder.ts";
