import { type Content, type FileTraits, nearest, workspacePath } from "@errand/protocol";
import { receive, receiveBytes, send, sendFile } from "./channel.ts";

export interface Ending {
  changes: [path: string, content: Content | null, traits: FileTraits][];
  /** The job's result, as JSON. */
  value: string | undefined;
  error: string | undefined;
}

function sendEnding({ changes, value, error }: Ending): void {
  for (const [path, content, traits] of changes) {
    if (content === null) send("delete", path);
    else sendFile(path, content, traits);
  }
  if (value !== undefined) send("value", value);
  if (error !== undefined) send("error", error);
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
  load(path: string): Uint8Array {
    send("load", JSON.stringify([path]));
    // A small Buffer is a view of a pool that holds other files too.
    return new Uint8Array(receiveBytes());
  },
  finish: sendEnding,
  /** Ends one job of a session, and gives the next once the owner has sent it. */
  pause(ending: Ending): string {
    sendEnding(ending);
    send("done");
    return receive();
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
