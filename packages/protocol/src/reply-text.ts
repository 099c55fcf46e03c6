// A server that lacks the right parser for its model leaves the reasoning, the calls and the template's tokens in the text.

/** Reasoning that opens a reply. If it is never closed, it is the whole reply. */
const REASONING = [
  /^\s*<((?:seed:|mm:)?think|thinking|thought|reasoning)>.*?(?:<\/\1>|$)/s,
  /^\s*\[THINK\].*?(?:\[\/THINK\]|$)/s,
  /^\s*◁think▷.*?(?:◁\/think▷|$)/s,
  /^\s*<\|channel>thought.*?(?:<channel\|>|$)/s,
  /^\s*(?:<\|start\|>assistant)?<\|channel\|>analysis<\|message\|>.*?(?:<\|end\|>|$)/s,
];
/** Some templates open the reasoning in the prompt, so that the reply only closes it. */
const REASONING_END = /(?<!`)<\/think>/;
const OPENING_TOKENS = /^\s*(?:(?:<\|start\|>assistant)?<\|channel\|>final<\|message\|>|<\|im_start\|>assistant)/;
const CLOSING_TOKEN =
  /(?:<\|(?:im_end|eot_id|eom_id|end|return|endoftext|end_of_text)\|>|<end_of_turn>|<｜end▁of▁sentence｜>|^\s*<\/s>)\s*$/;

const CALL_MARKUP = [
  /<\/?(?:\w+:)?(?:tool_calls?|tool_use|function_calls?|TOOLCALL)>|<function=|<invoke name=/,
  /\[TOOL_(?:CALLS|REQUEST)\]|^```tool_(?:code|call)|^functools\[/m,
  /<\|(?:tool_call|python_tag|python_start|action_start|call\|>)|<｜(?:tool▁call|DSML)|\bto=functions\./,
];
/** An answer that only talks about such markup quotes it as code. */
const CODE_SPAN = /(?<!`)`[^`\n]+`(?!`)/g;
const CODE_BLOCK = /```.*?```/gs;

/** A call as JSON, in any envelope, has a tool's name and its arguments under keys like these. */
const NAME_KEY = '"(?:name|tool|tool_name|function|action)"';
const ARGUMENTS_KEY = '"(?:arguments|parameters|args|input|tool_input|action_input)"';
const NAMED = new RegExp(`${NAME_KEY}\\s*:\\s*"(?:functions\\.)?([\\w-]{1,64})"`, "g");
const HAS_ARGUMENTS = new RegExp(`${ARGUMENTS_KEY}\\s*:`);
const ONE_KEY = /^\{\s*"name"[^,]*\}$/;
/** A call stands on lines of its own. JSON in the middle of a sentence is only being discussed. */
const SET_APART = /^[ \t]*(?:```\w*[ \t]*)?[[{]|[}\]](?![\s\S])/m;
/** A text of just this form is a call, even if it names no known tool. */
const BARE_CALL = /^(?:```\w*\s+)?\[?\s*\{\s*"name"\s*:\s*"[\w.-]+"\s*,\s*"arguments"\s*:\s*"?\{/;
/** `read_file(path="a")` or `read_file {"path": "a"}` on a line of its own, and `<read_file>` or `Action: read_file`. */
const INVOKED =
  /^[ \t]*(?:\[?(?:functions\.)?([\w-]{1,64})(?:\((?:\)\]?[ \t]*$|\w+=|\{)|(?:\[ARGS\]|:\d)?\s?\{\s*["}])|<([\w-]{1,64})>\s*[<{]|Action: ([\w-]{1,64})\s+Action Input:)/gm;

/** A reply's text without its reasoning and template tokens. A text that has neither is returned unchanged. */
export function spokenText(text: string): string {
  let rest = REASONING.reduce((left, reasoning) => left.replace(reasoning, ""), text);
  const end = REASONING_END.exec(rest);
  if (end && !rest.slice(0, end.index).includes("<think>")) rest = rest.slice(end.index + end[0].length);
  rest = rest.replace(OPENING_TOKENS, "").replace(CLOSING_TOKEN, "");
  return rest === text ? text : rest.trim();
}

/** Whether a text holds a call, as markup of any kind or as JSON or code that names one of these tools. */
export function holdsCall(text: string, tools: readonly string[]): boolean {
  const unquoted = text.replace(CODE_SPAN, "").trim() || text.trim().replaceAll("`", "");
  if (BARE_CALL.test(unquoted) || CALL_MARKUP.some((markup) => markup.test(unquoted))) return true;
  const namesTool = (within: string, pattern: RegExp): boolean =>
    within.matchAll(pattern).some(([, ...names]) => names.some((name) => tools.includes(name)));
  const hasCallShape = ONE_KEY.test(unquoted) || (HAS_ARGUMENTS.test(unquoted) && SET_APART.test(unquoted));
  if (hasCallShape && namesTool(unquoted, NAMED)) return true;
  // Code in an answer may well call a function that is named like a tool.
  return namesTool(unquoted.replace(CODE_BLOCK, "").trim() || unquoted, INVOKED);
}
