import { clip, count, type InboxItem, inert, oneLine } from "@errand/protocol";

/** Characters that draw nothing, and could hide part of what is being approved. */
const INVISIBLE = /[\p{Cf}\p{Zl}\p{Zp}]/gu;

const OUTPUT_SHOWN_MAX = 20_000;

const escaped = (character: string): string =>
  character
    .split("")
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .join("");

const indented = (text: string): string => inert(text).replaceAll(/^/gm, "  ");

/** An item in full. What the model wrote is indented, so that it cannot pass for errand's words. */
export function renderItem(item: InboxItem): string {
  const { id, agent, kind, question, options = [], tool = "", arguments: args, output } = item;
  const wish = {
    approval: `needs approval for ${oneLine(tool)}`,
    step: `calls ${oneLine(tool)}`,
    question: "asks",
    review: `needs a review of ${oneLine(output?.file ?? "")}`,
  }[kind];
  return [
    `${id}: ${agent} ${wish}`,
    ...(question === undefined ? [] : [indented(question)]),
    ...(args === undefined ? [] : [indented(JSON.stringify(args, null, 2).replace(INVISIBLE, escaped))]),
    ...options.map((option) => `  - ${oneLine(option)}`),
    ...(output ? renderOutput(output.text) : []),
  ].join("\n");
}

function renderOutput(text: string | undefined): string[] {
  if (text === undefined) return ["`errand inbox` shows the output."];
  const shown = inert(clip(text, OUTPUT_SHOWN_MAX).trimEnd()).replace(INVISIBLE, escaped).replaceAll(/^/gm, "  | ");
  if (text.length <= OUTPUT_SHOWN_MAX) return [shown];
  return [
    shown,
    `That is only the start of ${count(text.length, "character")}. \`errand inbox --json\` and the console have all of it.`,
  ];
}

export function commandsFor({ id, kind }: InboxItem): string {
  const verbs = {
    approval: ["approve", "deny"],
    review: ["approve", "deny"],
    question: ["answer"],
    step: ["approve", "deny", "answer"],
  }[kind];
  return verbs.map((verb) => `errand ${verb} ${id}${verb === "answer" ? " TEXT" : ""}`).join("  ·  ");
}
