export { withDefaults } from "./defaults.ts";
export { resolveLineup } from "./lineup.ts";
export { renderRequest } from "./render.ts";
export { preload } from "./sdk.ts";
export { send } from "./send.ts";
