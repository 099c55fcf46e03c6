import type { Picture } from "@errand/documents";
import { canSee } from "@errand/models";
import { type FileRef, type Image, imagesIn, isViewable, type ToolResult, textOf } from "@errand/protocol";
import { z } from "zod";
import type { Agent } from "../agent.ts";
import { ToolError } from "../errors.ts";
import { fitRequest, usualTokens } from "../images.ts";
import { tool } from "./tool.ts";

/** The share of a request's room that the images of one reply may take, since no cut drops them unseen. */
const REPLY_SHARE = 0.5;

export const view = tool({
  description: "Shows you an image, or one page of a PDF. page counts from 1.",
  parameters: z.object({ path: z.string(), page: z.int().optional() }),
  // Some models fill every optional number with 0.
  run: ({ path, page }, agent) => show(agent, agent.workspace.find(path), page || 1),
});

export const hasViewableFile = ({ workspace }: Agent): boolean =>
  workspace.refs.entries().some((file) => isViewable(...file));

export const hasUseForView = (agent: Agent): boolean =>
  agent.assignment.tools.includes("view") && canSee(agent.assignment.model) && hasViewableFile(agent);

/** What a model that cannot see is told, if it has an image or a PDF. */
export const describeBlindness = (agent: Agent): string | false =>
  !canSee(agent.assignment.model) && hasViewableFile(agent) && blindness(agent);

/** How an image or a PDF that has no text can still be used. */
export function adviceOnSeeing(agent: Agent): string {
  if (!canSee(agent.assignment.model)) return ` ${blindness(agent)}`;
  return agent.assignment.tools.includes("view") ? " To see it, use `view`." : "";
}

/**
 * A result that shows the model one page of a file.
 * @param earlier the images that the same result already holds
 */
export async function show(
  agent: Agent,
  { path, ref }: { path: string; ref: FileRef },
  page: number,
  earlier: Image[] = [],
): Promise<Required<Omit<ToolResult, "isError">>> {
  const { assignment, workspace } = agent;
  if (!canSee(assignment.model)) throw new ToolError(blindness(agent) + textHint(ref));
  const { bytes, mediaType, width, height, pages, original, isDamaged } = await picture(agent, path, ref, page);
  const image = { file: await workspace.blobs.put(bytes), mediaType, width, height };
  if (!fitReply(agent, [...earlier, image]))
    throw new ToolError(`${path} is not shown, as one reply has room for no more images. View it in your next reply.`);
  const text = [
    pages > 1 ? `${path}, page ${page} of ${pages}` : path,
    `, at ${width} × ${height} pixels`,
    original ? `, shrunk from ${original.width} × ${original.height}.` : ".",
    isDamaged ? " The file is damaged, so part of the image may be missing." : "",
  ];
  return { text: text.join(""), images: [image] };
}

async function picture({ workspace }: Agent, path: string, ref: FileRef, page: number): Promise<Picture> {
  const { pictureOf, UnreadableFile } = await import("@errand/documents");
  try {
    return await pictureOf(await workspace.blobs.bytes(ref), page);
  } catch (error) {
    if (error instanceof UnreadableFile) throw new ToolError(`${path} ${error.message}${textHint(ref)}`);
    throw error;
  }
}

const textHint = (ref: FileRef): string => (textOf(ref)?.size ? " `read_file` gives the file's text." : "");

function fitReply({ transcript, assignment: { model } }: Agent, added: Image[]): boolean {
  const images = [...imagesIn(transcript.turns.slice(-1)), ...added];
  const tokens = images.reduce((sum, image) => sum + usualTokens(image), 0);
  const room = model.contextWindow - model.maxOutputTokens;
  return images.length === 1 || (fitRequest(images, REPLY_SHARE) && tokens <= REPLY_SHARE * room);
}

function blindness({ assignment: { plan, tools } }: Agent): string {
  const pools = tools.includes("delegate") ? plan.lineup.pools.filter(({ model }) => canSee(model)) : [];
  const workers = pools.length > 0 ? ` Workers can, in these pools: ${pools.map(({ name }) => name).join(", ")}.` : "";
  return `You cannot see images.${workers}`;
}
