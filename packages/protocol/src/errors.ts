/** Where in a user's file a problem lies: the keys and indexes that lead to it. */
export type KeyPath = readonly (string | number)[];

/** The user's input is wrong, and nothing has been spent. The message names the cause and the fix. */
export class UsageError extends Error {
  /** Lets whoever read the file add its name and the line. */
  readonly at: KeyPath | undefined;

  constructor(message: string, options: ErrorOptions & { at?: KeyPath } = {}) {
    super(message, options);
    this.at = options.at;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
