export { assignModels, pinChoice } from "./assignments.ts";
export { VENDORS, withDefaults } from "./defaults.ts";
export { LAYOUTS } from "./layout.ts";
export { rewritten } from "./native.ts";
export { loadImages, type Rendered, renderRequest } from "./render.ts";
export { preload } from "./sdk.ts";
export { send } from "./send.ts";
export { canSee } from "./vision.ts";
