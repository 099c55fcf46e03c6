import { ask } from "./host.ts";
import { libraries, once } from "./libraries.ts";

/**
 * The buffer package converts slowly, through an array of numbers. From this length on, the host process converts
 * instead.
 */
const LONG = 4096;

type Bytes = ArrayBufferLike | ArrayBufferView;

/** A copy of just these bytes. Sending a view to the host would copy the whole buffer behind it. */
export function copyOf(bytes: Bytes): ArrayBuffer {
  const view = ArrayBuffer.isView(bytes)
    ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    : new Uint8Array(bytes);
  return view.slice().buffer;
}

export function utf8Length(text: string): number {
  let length = text.length;
  for (let index = text.search(/\P{ASCII}/u); index >= 0 && index < text.length; index++) {
    const point = text.codePointAt(index) ?? 0;
    if (point >= 0x80) length += point < 0x800 ? 1 : 2;
    if (point > 0xffff) index++;
  }
  return length;
}

export const loadBuffer = once((): BufferConstructor => {
  const { Buffer } = libraries.buffer();
  const { from, byteLength } = Buffer;
  const { toString: toText } = Buffer.prototype;
  const isForHost = (length: number, encoding: unknown): boolean => length >= LONG || encoding === "base64url";
  Object.assign(Buffer, {
    from(value: unknown, ...rest: [BufferEncoding?]): Buffer {
      if (typeof value !== "string" || !isForHost(value.length, rest[0]))
        return Reflect.apply(from, Buffer, [value, ...rest]);
      return from(ask("encode", value, rest[0] ?? "utf8"));
    },
    byteLength(value: string, encoding: BufferEncoding = "utf8"): number {
      return typeof value === "string" && /^utf-?8$/i.test(encoding) ? utf8Length(value) : byteLength(value, encoding);
    },
  });
  Buffer.prototype.toString = function (this: Buffer, encoding?: BufferEncoding, start?: number, end?: number): string {
    const part = this.subarray(start, end);
    return isForHost(part.length, encoding)
      ? ask("decode", copyOf(part), encoding ?? "utf8")
      : toText.call(part, encoding);
  };
  return Buffer;
});

export class TextEncoder {
  readonly encoding = "utf-8";

  encode(text: unknown = ""): Uint8Array {
    return new Uint8Array(loadBuffer().from(String(text)));
  }
}

export class TextDecoder {
  readonly encoding: string;
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;

  constructor(label = "utf-8", options: { fatal?: boolean; ignoreBOM?: boolean } = {}) {
    this.encoding = String(label).toLowerCase();
    this.fatal = Boolean(options.fatal);
    this.ignoreBOM = Boolean(options.ignoreBOM);
  }

  decode(bytes: Bytes = new ArrayBuffer(0)): string {
    return ask("decodeText", copyOf(bytes), this.encoding, this.fatal, this.ignoreBOM);
  }
}
