import { nearest, workspacePath } from "@errand/protocol";
import { receive, send } from "./channel.ts";

export interface Ending {
  changes: [path: string, text: string | null][];
  /** The job's result, as JSON. */
  value: string | undefined;
  error: string | undefined;
}

/** All that an isolate can ask of this process. Arguments and results cross as copies. */
export const services = {
  print(text: string): void {
    send("print", text);
  },
  read(paths: string[]): string[] {
    send("read", JSON.stringify(paths));
    return paths.map(() => receive());
  },
  finish({ changes, value, error }: Ending): void {
    for (const [path, text] of changes) {
      send(text === null ? "delete" : "write", path);
      if (text !== null) send("content", text);
    }
    if (value !== undefined) send("value", value);
    if (error !== undefined) send("error", error);
  },
  encode(text: string, encoding: BufferEncoding): ArrayBuffer {
    return new Uint8Array(Buffer.from(text, encoding)).buffer;
  },
  decode(bytes: ArrayBuffer, encoding: BufferEncoding): string {
    return Buffer.from(bytes).toString(encoding);
  },
  decodeText(bytes: ArrayBuffer, label: string, fatal: boolean, ignoreBOM: boolean): string {
    const decoder = new TextDecoder(label, { fatal, ignoreBOM });
    // Unless it streams, Node reads windows-1252 as Latin-1.
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  },
  workspacePath,
  nearest,
};

export type Services = typeof services;
