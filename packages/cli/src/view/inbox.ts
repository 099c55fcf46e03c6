import { type InboxItem, inert, oneLine } from "@errand/protocol";

/** Characters that draw nothing, and could hide part of what is being approved. */
const INVISIBLE = /[\p{Cf}\p{Zl}\p{Zp}]/gu;

const escaped = (character: string): string =>
  character
    .split("")
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .join("");

const indented = (text: string): string => inert(text).replaceAll(/^/gm, "  ");

/** An item in full. What the model wrote is indented, so that it cannot pass for errand's words. */
export function renderItem({ id, agent, kind, question, options = [], tool = "", arguments: args }: InboxItem): string {
  const wish = { approval: `needs approval for ${oneLine(tool)}`, step: `calls ${oneLine(tool)}`, question: "asks" }[
    kind
  ];
  return [
    `${id}: ${agent} ${wish}`,
    ...(question === undefined ? [] : [indented(question)]),
    ...(args === undefined ? [] : [indented(JSON.stringify(args, null, 2).replace(INVISIBLE, escaped))]),
    ...options.map((option) => `  - ${oneLine(option)}`),
  ].join("\n");
}

export function commandsFor({ id, kind }: InboxItem): string {
  const verbs = { approval: ["approve", "deny"], question: ["answer"], step: ["approve", "deny", "answer"] }[kind];
  return verbs.map((verb) => `errand ${verb} ${id}${verb === "answer" ? " TEXT" : ""}`).join("  ·  ");
}
