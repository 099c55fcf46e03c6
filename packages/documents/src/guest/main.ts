import "./globals.ts";
import { UnreadableFile } from "../unreadable.ts";
import type { Rule } from "./layout/page.ts";

/** Each job takes a file's bytes and an argument. A job imports its parser, so that no other parser is set up. */
const jobs = {
  renderPage: async (bytes: Uint8Array, options: { page: number; side: number }) =>
    (await import("./pdf/render.ts")).renderPng(bytes, options),
  fitImage: async (bytes: Uint8Array, options: { page: number; side: number }) =>
    (await import("./image/fit.ts")).fitImage(bytes, options),
  greyImage: async (bytes: Uint8Array, options: { page: number; side: number }) =>
    (await import("./image/fit.ts")).greyImage(bytes, options),
  readWorkbook: async (bytes: Uint8Array) => (await import("./office/index.ts")).readWorkbook(bytes),
  readOffice: async (bytes: Uint8Array) => (await import("./office/index.ts")).readOffice(bytes),
  readPdf: async (bytes: Uint8Array) => (await import("./pdf/read.ts")).readPdf(bytes),
  layOutScan: async (tsv: Uint8Array, { second, rules }: { second: string; rules: Rule[] }) => ({
    blocks: (await import("./layout/ocr.ts")).layOutScan(new TextDecoder().decode(tsv), second, rules),
  }),
};

export type Jobs = typeof jobs;

async function parse(request: string, input: Uint8Array): Promise<{ json: string; bytes?: Uint8Array }> {
  const { name, argument }: { name: keyof Jobs; argument: never } = JSON.parse(request);
  try {
    const { bytes, ...result } = { bytes: undefined, ...(await jobs[name](input, argument)) };
    return { json: JSON.stringify({ result }), bytes };
  } catch (error) {
    if (error instanceof UnreadableFile) return { json: JSON.stringify({ refusal: error.message }) };
    throw error;
  }
}

Object.assign(globalThis, { parse });
