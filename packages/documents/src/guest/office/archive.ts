import { unzipSync } from "fflate";
import { resolve } from "pathe";
import { UNPACKED_MB_MAX } from "../../limits.ts";
import { damaged, UnreadableFile } from "../../unreadable.ts";
import { host } from "../globals.ts";
import { childrenOf, type Element, parseXml } from "./xml.ts";

/** `type` is the last word of the relationship's type. `target` is a part's path, or else an outside address. */
export interface Relationship {
  type: string;
  target: string;
}

/** The ZIP archive that a DOCX, XLSX or PPTX is. A part is unpacked only when it is read. */
export class Archive {
  readonly #bytes: Uint8Array;
  /** The entries' names, by the paths that relationships use, which ignore case. */
  readonly #names = new Map<string, string>();

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    let unpacked = 0;
    unzipSync(bytes, {
      filter: ({ name, originalSize }) => {
        this.#names.set(resolve("/", name).toLowerCase(), name);
        unpacked += originalSize;
        return false;
      },
    });
    if (unpacked > UNPACKED_MB_MAX * 2 ** 20) {
      const size = `${Math.ceil(unpacked / 2 ** 20)} MB, past the limit of ${UNPACKED_MB_MAX} MB`;
      throw new UnreadableFile(`unpacks to ${size}. Split it into smaller files.`);
    }
  }

  has(path: string): boolean {
    return this.#names.has(path.toLowerCase());
  }

  read(path: string, take?: (element: Element) => boolean): Element {
    const name = this.#names.get(path.toLowerCase());
    const part = name && unzipSync(this.#bytes, { filter: (entry) => entry.name === name })[name];
    if (!part) throw damaged(`its part ${path} is missing`);
    if (!this.#lists(host.crc32(part))) throw damaged(`its part ${path} fails its checksum`);
    return parseXml(part, take);
  }

  /** A part's relationships, by their ids. The archive's own are those of the path `/`. */
  relationships(path: string): Map<string | undefined, Relationship> {
    const list = path.replace(/[^/]*$/, "_rels/$&.rels");
    return new Map(
      childrenOf(this.has(list) ? this.read(list) : undefined, "Relationship").map(({ attributes }) => {
        const { Id, Type = "", Target = "", TargetMode } = attributes;
        const target = TargetMode === "External" ? Target : resolve(path, "..", Target);
        return [Id, { type: Type.replace(/.*\//, ""), target }];
      }),
    );
  }

  /** The paths of the parts of one type to which a part refers. */
  related(path: string, type: string): string[] {
    const matching = [...this.relationships(path).values()].filter((one) => one.type === type);
    return matching.map(({ target }) => target).filter((target) => this.has(target));
  }

  /** fflate neither checks nor gives the checksums, so this looks for the value in the directory at the archive's end. */
  #lists(checksum: number): boolean {
    const view = new DataView(this.#bytes.buffer, this.#bytes.byteOffset);
    for (let at = this.#bytes.length - 4; at >= 0; at--) if (view.getUint32(at, true) === checksum) return true;
    return false;
  }
}
