export { withDefaults } from "./defaults.ts";
export { resolveLineup } from "./lineup.ts";
export { type Rendered, renderRequest } from "./render.ts";
export { preload } from "./sdk.ts";
export { send } from "./send.ts";
