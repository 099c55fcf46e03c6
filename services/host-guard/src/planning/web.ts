import { FETCH_TOOL, type UserTool, WEB_SOURCE } from "@errand/protocol";

/** A run pins `fetch` as it does the user's tools, so that it is granted, journalled and recovered as those are. */
export const fetchTool = (hosts: string[]): UserTool => ({
  name: FETCH_TOOL,
  description:
    "Saves a web page or file as one of your files, and gives its path and the start of its text. The checks take " +
    `it as a source, and a citation names it by its URL. It reaches only these hosts: ${hosts.join(", ")}`,
  parameters: { type: "object", properties: { url: { type: "string" } }, required: ["url"] },
  source: WEB_SOURCE,
  original: FETCH_TOOL,
  idempotent: true,
});
