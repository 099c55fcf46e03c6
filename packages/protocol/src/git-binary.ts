// The parts of a patch that `git diff --binary` writes for a file that is not text.
import { createHash } from "node:crypto";
import { deflateSync, inflateSync } from "node:zlib";

export const BINARY_HEADING = "GIT binary patch\n";
const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
/** A line starts with a letter for its number of bytes: A is 1, and z is 52. */
const LENGTHS = DIGITS.slice(10, 62);
const FILE_BYTES_MAX = 128 * 2 ** 20;

/** Git's name for a file's bytes. No file has a name of zeros. */
export const blobId = (bytes: Uint8Array | undefined): string =>
  bytes ? createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex") : "0".repeat(40);

/** A hunk that holds a whole file. */
export function binaryHunk(bytes: Uint8Array): string {
  const packed = deflateSync(bytes);
  const lines = [`literal ${bytes.length}`];
  for (let start = 0; start < packed.length; start += LENGTHS.length) {
    const piece = packed.subarray(start, start + LENGTHS.length);
    const padded = Buffer.concat([piece], Math.ceil(piece.length / 4) * 4);
    const line = [LENGTHS[piece.length - 1]];
    for (let at = 0; at < padded.length; at += 4) {
      const word = padded.readUInt32BE(at);
      for (let weight = 85 ** 4; weight >= 1; weight /= 85) line.push(DIGITS[Math.floor(word / weight) % 85]);
    }
    lines.push(line.join(""));
  }
  return `${lines.join("\n")}\n\n`;
}

/** Applies the first hunk after the heading, which is a whole file or a delta. Throws if the hunk is damaged. */
export function applyBinaryHunk(hunks: string, before: Buffer): Buffer {
  const [head = "", ...lines] = (hunks.split("\n\n", 1)[0] ?? "").trimEnd().split("\n");
  const [, kind, size] = head.match(/^(literal|delta) (\d+)$/) ?? [];
  const data = inflateSync(Buffer.concat(lines.map(decodeLine)), { maxOutputLength: FILE_BYTES_MAX });
  if (data.length !== Number(size)) throw new Error("a binary hunk has the wrong size");
  return kind === "delta" ? applyDelta(data, before) : data;
}

function decodeLine(line: string): Buffer {
  const bytes = Buffer.alloc(Math.ceil((line.length - 1) / 5) * 4);
  for (let at = 0; at * 4 < bytes.length; at++) {
    const digits = [...line.slice(1 + at * 5, 6 + at * 5)];
    bytes.writeUInt32BE(
      digits.reduce((word, digit) => word * 85 + DIGITS.indexOf(digit), 0),
      at * 4,
    );
  }
  return bytes.subarray(0, LENGTHS.indexOf(line.charAt(0)) + 1);
}

/** A delta gives two sizes, and then instructions that each copy from the old file or insert new bytes. */
function applyDelta(delta: Buffer, before: Buffer): Buffer {
  let at = 0;
  const next = (): number => delta.readUInt8(at++);
  const size = (): number => {
    const byte = next();
    return byte < 128 ? byte : byte - 128 + 128 * size();
  };
  /** Each bit of `present` says whether one byte of the number is given. */
  const sparse = (present: number): number => present && (present & 1 ? next() : 0) + 256 * sparse(present >> 1);

  const [oldSize, newSize] = [size(), size()];
  if (oldSize !== before.length || newSize > FILE_BYTES_MAX) throw new Error("a delta is for another file");
  const after = Buffer.alloc(newSize);
  let length = 0;
  while (at < delta.length) {
    const code = next();
    if (code < 128) {
      length += delta.copy(after, length, at, at + code);
      at += code;
    } else {
      const start = sparse(code & 15);
      length += before.copy(after, length, start, start + (sparse((code >> 4) & 7) || 0x10000));
    }
  }
  if (length !== newSize) throw new Error("a delta is cut short");
  return after;
}
