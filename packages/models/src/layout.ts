/**
 * The layouts that requests have had, oldest first. New requests take the last. The older layouts stay so that a past
 * request can be rebuilt byte for byte, and the request's hash tells which layout it had.
 * In layout 2, no user message follows a result on Chat Completions, and DeepSeek's and Gemini's fields are filled in
 * wherever they are missing. On Messages, a call goes back with every digit of a long number.
 */
export const LAYOUTS = [1, 2] as const;
export type Layout = (typeof LAYOUTS)[number];

export const LATEST_LAYOUT: Layout = 2;
