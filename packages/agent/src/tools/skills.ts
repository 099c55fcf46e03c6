import { FRONT_MATTER, nearest, SKILLS_FOLDER } from "@errand/protocol";
import { z } from "zod";
import type { Agent } from "../agent.ts";
import { ToolError } from "../errors.ts";
import { resultRoom } from "../results.ts";
import { describeFiles, startOfCharacter } from "./files.ts";
import { tool } from "./tool.ts";

const FILES_LISTED_MAX = 20;
const HOST_LINES_ROOM = 200;

export function skillNamed({ assignment }: Agent, name: string): string {
  const names = assignment.skills.map((skill) => skill.name);
  if (names.includes(name)) return name;
  throw new ToolError(
    `You have no skill "${name}"${names.length > 0 ? `; the nearest is ${nearest(name, names)}` : ""}.`,
  );
}

export const loadSkill = tool({
  description: "Gives a skill's instructions, and lists its other files, which you can read or run.",
  parameters: z.object({ name: z.string() }),
  async run({ name }, agent) {
    const folder = `${SKILLS_FOLDER}${skillNamed(agent, name)}/`;
    const path = `${folder}SKILL.md`;
    const others = [...agent.workspace.refs.keys()].filter((file) => file.startsWith(folder) && file !== path).sort();
    const listing =
      others.length > 0 ? `\n\n[Its paths start at ${folder}\n${describeFiles(agent, others, FILES_LISTED_MAX)}]` : "";

    const text = await agent.workspace.read(path);
    const from = text.match(FRONT_MATTER)?.[0].length ?? 0;
    const to = startOfCharacter(text, from + Math.max(0, resultRoom(agent) - listing.length - HOST_LINES_ROOM));
    const rest = to < text.length ? `\n[It goes on in ${path}, from offset ${to} of ${text.length}]` : "";
    return text.slice(from, to).trim() + rest + listing;
  },
});
