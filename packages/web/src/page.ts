import { isUtf8 } from "node:buffer";
import { posix } from "node:path";
import { unescape as percentDecode } from "node:querystring";
import { type FileData, isBinary, type Page } from "@errand/protocol";
import { decodeBuffer } from "encoding-sniffer";
import mime from "mime";
import { type Download, type DownloadOptions, download } from "./download.ts";

const STEM_LENGTH_MAX = 60;
const DECLARATION_BYTES_MAX = 64 * 1024;
/** Many media types are read alike, such as application/ld+json and application/json. */
const FAMILIES: [RegExp, string][] = [
  [/html(\+xml)?$/, "html"],
  [/(ndjson|jsonl)$/, "jsonl"],
  [/json$/, "json"],
  [/(?<!svg)\+xml$/, "xml"],
];
/** Servers give these to files of any kind. */
const VAGUE_TYPE = /^text\/plain$|octet-stream$|^application\/(zip|vnd\.ms-excel)$/;

/**
 * A page's bytes, with its text where that is not those bytes. Throws a `FetchError`.
 * @param options `encoding` outranks whatever the server and the page declare
 */
export async function fetchPage(url: string, options: DownloadOptions & { encoding?: string }): Promise<Page> {
  const fetched = await download(url, options);
  const name = nameOf(fetched);
  return { name, file: { ...decode(fetched, name, options.encoding), urls: fetched.urls } };
}

function nameOf({ urls, contentType, bytes }: Download): string {
  const { pathname } = new URL(urls.at(-1) ?? "");
  const last = percentDecode(posix.basename(pathname)).replace(/[^\p{L}\p{N}._-]+/gu, "-");
  const [own = ""] = /\.[a-z][a-z\d]{0,5}$/i.exec(last) ?? [];
  const stem = last.slice(0, last.length - own.length).replace(/^[.-]+/, "");
  const mediaType = contentType.replace(/\s*;.*/, "").toLowerCase();
  // The checks read a file by its extension, and an address need not have one.
  const typed = FAMILIES.find(([ending]) => ending.test(mediaType))?.[1] ?? mime.getExtension(mediaType);
  const extension = typed && !VAGUE_TYPE.test(mediaType) ? `.${typed}` : own.toLowerCase();
  return `${[...stem].slice(0, STEM_LENGTH_MAX).join("") || "index"}${extension || (isBinary(bytes) && !mediaType.startsWith("text/") ? ".bin" : ".txt")}`;
}

/** As a browser does: a byte order mark comes first, then the server's charset, and then the page's own. */
function decode({ contentType, bytes: content }: Download, name: string, encoding: string | undefined): FileData {
  const charset = /;\s*charset\s*=\s*["']?([\w.:-]+)/i.exec(contentType)?.[1];
  const isUtf16 = /^utf-16/i.test(encoding ?? charset ?? "") || /^(fffe|feff)/.test(content.toString("hex", 0, 2));
  if (isBinary(content) && !isUtf16) return { content, binary: true };
  const text = decodeBuffer(content, {
    userEncoding: encoding,
    transportLayerEncodingLabel: charset,
    defaultEncoding: isUtf8(content) ? "utf-8" : "windows-1252",
    // Only markup can declare its own encoding.
    maxBytes: /\.(html|xml|svg)$/.test(name) ? DECLARATION_BYTES_MAX : 3,
  });
  return { content, binary: false, ...(!content.equals(Buffer.from(text)) && { text }) };
}
