import { isAscii, isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import { type FileData, isBinary, UsageError } from "@errand/protocol";
import { decodeBuffer, getEncoding } from "encoding-sniffer";
import { requireFile, shown } from "./paths.ts";

export interface Decoded {
  text: string;
  /** The first line with bytes that are not of the encoding, if there is one. They read as U+FFFD. */
  garbledLine: number | undefined;
  /** The file declares another encoding, though its bytes are sound UTF-8, which hardly happens by chance. */
  isMislabelled: boolean;
}

const REPLACEMENT = "\uFFFD";
const MARKUP = /\.(x?html?|xml|svg|rss|atom)$/i;
const UTF8_MARK = "efbbbf";
const UTF16_MARK = /^(fffe|feff)/;
const TEXT_NAME = /\.(txt|md|[ct]sv|jsonl?|x?html?|xml|log)$/i;

type Hints = { encoding?: string; markup?: boolean };

const sniffing = (bytes: Buffer, { encoding, markup }: Hints): Parameters<typeof getEncoding>[1] => ({
  userEncoding: encoding ?? (markup ? undefined : "utf-8"),
  defaultEncoding: "utf-8",
  maxBytes: Math.max(bytes.length, 1024),
});

/** Whether the bytes are their own text. Decoding a large file to find that out would take several times its size. */
const isPlainUtf8 = (bytes: Buffer, hints: Hints): boolean =>
  isUtf8(bytes) &&
  bytes.toString("hex", 0, 3) !== UTF8_MARK &&
  getEncoding(bytes, sniffing(bytes, hints)).toLowerCase() === "utf-8";

/** UTF-8, unless a byte order mark, `encoding`, or the declaration in a file of `markup` says otherwise. */
export function decode(bytes: Buffer, { encoding, markup }: Hints = {}): Decoded {
  const text = decodeBuffer(bytes, sniffing(bytes, { encoding, markup }));
  const first = text.indexOf(REPLACEMENT);
  const isSound = isUtf8(bytes);
  return {
    text,
    // Sound UTF-8 may hold that character in its own right.
    garbledLine: first < 0 || isSound ? undefined : text.slice(0, first).split("\n").length,
    isMislabelled: !encoding && isSound && !isAscii(bytes) && text !== new TextDecoder().decode(bytes),
  };
}

/** An input's bytes, with its text where that is not those bytes. `doubt` warns of text that may be read wrongly. */
export function decodeFile(
  content: Buffer,
  { name, path = name, encoding }: { name: string; path?: string; encoding?: string },
): { file: FileData; doubt?: string } {
  const mayBeUtf16 = encoding !== undefined || UTF16_MARK.test(content.toString("hex", 0, 2));
  const markup = MARKUP.test(name) || MARKUP.test(path);
  const isText = !isBinary(content);
  if (isText && isPlainUtf8(content, { encoding, markup })) return { file: { content, binary: false } };
  const decoded = mayBeUtf16 || isText ? decode(content, { encoding, markup }) : undefined;
  const utf8 = Buffer.from(decoded?.text ?? "");
  if (!decoded || (mayBeUtf16 && !isText && (utf8.includes(0) || decoded.garbledLine || isBinary(utf8)))) {
    const doubt =
      `${shown(path)}: the input ${name} is binary, or UTF-16 with no byte order mark. ` +
      `If it is text, ${fix("utf-16le")}.`;
    return { file: { content, binary: true }, ...(TEXT_NAME.test(name) && { doubt }) };
  }
  return {
    file: { content, binary: false, ...(!utf8.equals(content) && { text: decoded.text }) },
    doubt: describeDoubt(decoded, shown(path), name),
  };
}

const fix = (encoding: string): string => `name its encoding in the task, like { path: …, encoding: ${encoding} }`;

/** A warning for an input that may have been decoded wrongly. errand never guesses another encoding. */
function describeDoubt({ garbledLine, isMislabelled }: Decoded, path: string, name: string): string | undefined {
  if (garbledLine) {
    return `${path}:${garbledLine}: the input ${name} has bytes that do not decode, and they read as U+FFFD. To mend that, ${fix("windows-1252")}.`;
  }
  if (!isMislabelled) return undefined;
  return (
    `${path}: the input ${name} looks like UTF-8, but it declares another encoding and was read as that, so "é" may read ` +
    `as "Ã©". To mend that, ${fix("utf-8")}.`
  );
}

async function readBytes(path: string): Promise<Buffer> {
  await requireFile(path);
  return readFile(path).catch((cause: NodeJS.ErrnoException) => {
    throw new UsageError(`Cannot read ${shown(path)} (${cause.code}). Check its permissions.`, { cause });
  });
}

/** Reads a file that directs a run, where a garbled character would change what is asked for. */
export async function readText(path: string): Promise<string> {
  const { text, garbledLine } = decode(await readBytes(path));
  if (garbledLine) throw new UsageError(`${shown(path)}:${garbledLine}: this is not UTF-8. Save the file as UTF-8.`);
  if (text.includes("\0")) throw new UsageError(`${shown(path)} is binary, or UTF-16. Save the file as UTF-8.`);
  return text;
}

/** What `readText` gives, or else the file's bytes. A file with a name such as `.csv` must be text. */
export async function readFileOrText(path: string): Promise<string | Buffer> {
  const bytes = await readBytes(path);
  const isText = (): boolean => !decodeFile(bytes, { name: path }).file.binary && !decode(bytes).garbledLine;
  return TEXT_NAME.test(path) || isText() ? readText(path) : bytes;
}
