/** What the sandbox's process lends to the isolate. */
export const host = globalThis as unknown as {
  encode(text: string, encoding: string): ArrayBuffer;
  decodeText(bytes: Uint8Array, label: string, fatal: boolean, ignoreBom: boolean): string;
  crc32(bytes: Uint8Array): number;
};

/** An isolate has only the language's own globals. These are the others that the libraries use. */
Object.assign(globalThis, {
  performance: { now: Date.now },
  TextDecoder: class {
    readonly encoding: string;
    constructor(encoding = "utf-8") {
      this.encoding = encoding;
    }
    // A view would take its whole buffer across.
    decode = (bytes = new Uint8Array()): string => host.decodeText(bytes.slice(), this.encoding, false, false);
  },
  TextEncoder: class {
    encode = (text = ""): Uint8Array => new Uint8Array(host.encode(text, "utf8"));
  },
});
