import type { Event, FileRef, Run } from "@errand/protocol";

/** What a request is rebuilt from. Laying it out takes a provider's adapter, which the client does not have. */
export interface RunRecord {
  state: Run;
  events(): Iterable<Event> | AsyncIterable<Event>;
  read(file: FileRef): Promise<string>;
}

export interface RequestAddress {
  agent: string;
  step: number;
  ofSummary: boolean;
}

/** It `isExact` when its hash is the one that was journalled. */
export interface RebuiltRequest {
  body: string;
  isExact: boolean;
}
