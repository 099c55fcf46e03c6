// Few servers give a code for what went wrong, so an error is sorted by its words as well.

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "i");

export const QUOTA = anyOf(
  /insufficient[_ ](user_)?(quota|balance|credits?|funds)/,
  /credit_balance_exhausted|credit balance is too low|used all available credits/,
  /(usage|spend)_limit_(exceeded|reached)|reached your specified .{0,30}usage limits/,
  /billing_(error|hard_limit|not_active)|exceeded_current_quota|arrearage/,
  /key limit exceeded|budget_exceeded/,
);

export const THROTTLED = /rate[_ -]?limit|throttl|too many requests|resource_exhausted/i;

export const OVERFLOW = anyOf(
  /context_(length|window)_exceeded|exceed_context_size|request_too_large|max_prompt_tokens_exceeded/,
  /(prompt|input|conversation) (is |was )?too (long|large)|too many (input |prompt )?tokens/,
  /max(imum)? (context|prompt|model) len|configured context size|range of input length/,
  /(exceed|(greater|longer|larger) than).{0,60}(context (window|size|length|limit)|model.{0,3} token limit)/,
  /context (window|size|length|limit) .{0,20}exceed|context (the )?overflow/,
  /(prompt|input) (tokens?|length).{0,60}exceed|prompt exceeds/,
  /too many images|at most \d+ image|(supports|allows) up to \d+ images/,
  /reduce the length of the messages/,
  /`inputs` tokens \+ `max_new_tokens`/,
);

export const NO_IMAGES = anyOf(
  /(not|n't|no endpoints found that) (support|accept|allow).{0,30}(image|vision|multi-?modal)/,
  /(image|vision|multi-?modal).{0,30}(not|only) (supported|enabled|allowed)/,
  /not a (multi-?modal|vision) model|unknown variant .image_url|missing data required for image/,
);

export const MALFORMED = /tool_use_failed|output_parse_failed|(error parsing|failed to parse) tool call/i;

/** Matched only against an error's type or code, because a message may name a filter that stopped nothing. */
export const REFUSED =
  /content_filter|content_policy_violation|(cyber|bio)_policy|invalid_prompt|data_inspection_failed/;

export const UNREACHABLE = /\bE(CONNREFUSED|CONNRESET|TIMEDOUT|AI_AGAIN|NOTFOUND)\b|fetch failed|network_error/;
