// An error here means that packages/sdk/src/types is behind the source. It names the keys that differ.
import type { z } from "zod";
import type * as Source from "../../packages/protocol/src/index.ts";
import type { BatchSummary, InboxItem, Summary, Task, Tool } from "../../packages/sdk/src/types/index.d.ts";
import type { Definition } from "../../packages/toolhost/src/host/exports.ts";

/** Each key's path, and each word that a key may be, as in "output.store.table" and "strategy=solo". */
type Paths<T, At extends string = ""> = T extends { "~standard": unknown } | Uint8Array | ((...args: never) => unknown)
  ? never
  : T extends readonly (infer Item)[]
    ? Paths<Item, At>
    : T extends string
      ? string extends T
        ? never
        : `${At}=${T}`
      : T extends object
        ? { [Key in keyof T & string]-?: KeyPaths<T[Key], `${At}.${string extends Key ? "*" : Key}`> }[keyof T & string]
        : never;
type KeyPaths<T, At extends string> = At | (unknown extends T ? never : Paths<T, At>);

type Differences<A, B> = Exclude<Paths<A>, Paths<B>> | Exclude<Paths<B>, Paths<A>>;
type None<_ extends never> = true;
type Fits<_A extends B, B> = true;

export type Checks = [
  None<Differences<Task, z.input<typeof Source.Task>>>,
  Fits<z.input<typeof Source.Task>, Task>,
  None<Differences<Summary, Source.RunSummary>>,
  Fits<Summary, Source.RunSummary>,
  Fits<Source.RunSummary, Summary>,
  None<Differences<BatchSummary, Source.BatchSummary>>,
  None<Differences<InboxItem, Source.InboxItem>>,
  Fits<keyof Tool<unknown>, keyof Definition>,
  Fits<keyof Definition, keyof Tool<unknown>>,
  Fits<Parameters<Definition["execute"]>, Parameters<Tool<unknown>["execute"]>>,
];
