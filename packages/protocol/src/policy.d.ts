// The interface of a context policy. It is public, and the library ships these types as they stand here.

/** A call that the model made, with what it got back. */
export interface ContextCall {
  name: string;
  /** As the model wrote them: usually JSON. */
  arguments: string;
  result: string;
  isError?: boolean;
  /**
   * The images in the result, with their sizes in pixels. Return an empty list to drop them. They are also dropped if
   * you change a `result` that the model has already seen.
   */
  images?: { width: number; height: number }[];
  /** Name this path in any text that you return, and the result is saved there for the model to read. */
  file?: string;
}

/** What the model was told, or one of its replies. The first turn is the goal or the brief. */
export type ContextTurn =
  { role: "user"; text: string } | { role: "assistant"; step?: number; text: string; calls: ContextCall[] };

/** What a policy knows before each request. Sizes are estimates in tokens, scaled to the provider's last count. */
export interface Context<Options = Record<string, unknown>> {
  /** The conversation as the last cut left it, with all that has come since. */
  turns: ContextTurn[];
  /** The whole request, if nothing is cut. */
  tokens: number;
  /** The model's context window. */
  window: number;
  /** The most that a request may take: the window, less the output cap. */
  room: number;
  /** The provider has just refused this request as too long. It is tried once more, if you cut. */
  overflow: boolean;
  stepsLeft: number;
  /** USD for a million tokens. */
  price: { input: number; cacheRead: number; cacheWrite: number; output: number };
  /** The task's `context.options`. */
  options: Options;
  count(turns: readonly ContextTurn[] | string): number;
  /**
   * Has a model summarise turns. It is billed. It rejects if the summary is blank, a call or not clearly shorter, and
   * for some steps after that; if you let that through, nothing is cut.
   */
  summarize(turns: readonly ContextTurn[], instructions?: string): Promise<{ role: "user"; text: string }>;
}

export interface Cut {
  turns: readonly ContextTurn[];
  /** Tools to offer from now on. A call to one has the result "Noted." until you replace that. */
  tools?: readonly { name: string; description: string; inputSchema: Record<string, unknown> }[];
}

/** Decides what an agent's next request holds. Undefined cuts nothing. */
export type ContextPolicy<Options = Record<string, unknown>> = (
  context: Context<Options>,
) => Cut | undefined | Promise<Cut | undefined>;
