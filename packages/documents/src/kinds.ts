import { damaged, needsPassword, notWhatItsNameSays, UnreadableFile } from "./unreadable.ts";

export type Kind = "pdf" | "office" | "image";

const [ZIP, COMPOUND_FILE] = ["PK\x03\x04", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"];
const IMAGE = /^(?:\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|II\*\0|MM\0\*|BM.{4}\0{4})/s;
/** HEIC, AVIF and JPEG XL, as phones and browsers save them. */
const NEWER_IMAGE = /^(?:.{4}ftyp(?:hei[cxms]|mif1|avi[fs])|\xff\n|\0{3}\fJXL )/s;
/** Office's lock on an open document, and the attributes that macOS keeps beside a file. */
const SIDECAR = /(?:^|\/)(?:~\$|\._)[^/]*$/;
/** The streams that name the program of a compound file, and the formats to which each is saved. */
const OLD_FORMATS = [
  ["WordDocument", "Word", "doc"],
  ["PowerPoint Document", "PowerPoint", "ppt"],
  ["Workbook", "Excel", "xls"],
  ["Book", "Excel", "xls"],
] as const;

export function isImage(content: Uint8Array): boolean {
  const start = Buffer.from(content.subarray(0, 16)).toString("latin1");
  return IMAGE.test(start) || NEWER_IMAGE.test(start);
}

/** The extension by which a name promises a document. */
export const promisedBy = (name: string): string | undefined =>
  /\.(pdf|docx|xlsx|pptx)$/i.exec(name)?.[1]?.toUpperCase();

/**
 * Which parser a file is for, by its content. An `office` file may still turn out to be some other archive.
 * @throws UnreadableFile if it is a document that no parser reads, or only has a document's name
 */
export function kindOf(content: Uint8Array, name = ""): Kind | undefined {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  const start = bytes.toString("latin1", 0, 1024);
  if (SIDECAR.test(name)) return undefined;
  const promised = promisedBy(name);
  if (/^(?:\xef\xbb\xbf)?\s*%PDF-\d/.test(start) || (promised === "PDF" && start.includes("%PDF-"))) return "pdf";
  if (start.startsWith(ZIP) && (promised || (!/\.zip$/i.test(name) && bytes.includes("[Content_Types].xml"))))
    return "office";
  if (isImage(content)) return "image";
  if (start.startsWith(COMPOUND_FILE) && !/\.ms[gi]$/i.test(name)) {
    const has = (stream: string): boolean => bytes.includes(`${stream}\0`, 0, "utf16le");
    if (has("EncryptedPackage")) throw needsPassword();
    const [, program, old] =
      OLD_FORMATS.find(([stream]) => has(stream)) ?? OLD_FORMATS.find((one) => name.endsWith(`.${one[2]}`)) ?? [];
    if (old) throw new UnreadableFile(`is in ${program}'s old .${old} format. Open it, and save it as .${old}x.`);
  }
  if (!promised) return undefined;
  if (bytes.length === 0) throw damaged("it is empty");
  throw notWhatItsNameSays(promised);
}
