/**
 * The forms that requests have had, oldest first. New requests take the last. The others stay so that a past request
 * can be rebuilt byte for byte, and its hash tells which form it had.
 *
 * 2. On Chat Completions, no user's message follows a result, and DeepSeek's and Gemini's fields are filled in wherever
 *    they are missing. On Messages, a call goes back with every digit of a long number.
 */
export const LAYOUTS = [1, 2] as const;
export type Layout = (typeof LAYOUTS)[number];

export const LATEST_LAYOUT: Layout = 2;
