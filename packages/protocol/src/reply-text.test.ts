import { expect, test } from "vitest";
import { holdsCall, spokenText } from "./reply-text.ts";

const TOOLS = ["read_file", "list_files", "search"];
const CALL = '{"name": "read_file", "arguments": {"path": "a"}}';

test.each([
  CALL,
  `[${CALL}]`,
  `\`${CALL}\``,
  `I will read it: ${CALL}`,
  `Let me look.\n\`\`\`json\n${CALL}\n\`\`\`\nThen I will answer.`,
  CALL.slice(0, -4),
  '{"arguments": "{}", "name": "list_files"}',
  '{"name": "list_files"}',
  '{"type": "function", "name": "read_file", "parameters": {"path": "a"}}',
  `{"tool_calls": [{"type": "function", "function": ${CALL}}]}`,
  '{"tool": "search", "args": {"pattern": "a"}}',
  '{"name": "bash", "arguments": {"command": "ls"}}',
  '[read_file(path="a")]',
  "```python\nlist_files()\n```",
  'read_file{"path": "a"}',
  "<read_file>\n<path>a</path>\n</read_file>",
  'Thought: I need it.\nAction: search\nAction Input: "a"',
  `<tool_call>${CALL}</tool_call>`,
  "<minimax:tool_call>",
  '<|python_tag|>brave_search.call(query="a")',
  '<|channel|>commentary to=functions.read_file<|message|>{"path":"a"}',
  "```tool_code\nprint(default_api.list_files())\n```",
  '<｜DSML｜invoke name="search">',
])("%j is a call", (text) => {
  expect(holdsCall(text, TOOLS)).toBe(true);
});

test.each([
  '{"name": "Ada", "arguments": 3}',
  '{"name": "resize", "parameters": {"width": 3}}',
  '{"name": "search", "visits": 120}',
  `A call such as ${CALL} names its tool first.`,
  "Qwen wraps its calls in `<tool_call>` tags.",
  'Use it so:\n```python\nsearch(pattern="a")\n```',
  "I used read_file(path) and search to find it.",
])("%j is an answer", (text) => {
  expect(holdsCall(text, TOOLS)).toBe(false);
});

test.each([
  ["<think>\nHm.\n</think>\n\n42", "42"],
  ["Hm, so.\n</think>\n42", "42"],
  ["[THINK]Hm.[/THINK]42", "42"],
  ["<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>42<|return|>", "42"],
  ["42<|im_end|>\n", "42"],
  ["<think>Hm.</think>", ""],
  ["<think>Hm, and then", ""],
  ["</s>", ""],
])("%j says %j", (text, spoken) => {
  expect(spokenText(text)).toBe(spoken);
});

test.each([" 42\n", "It reasons between <think> and </think>.", "It ends with `</think>`.", "Now <s>8</s>"])(
  "%j is said as it is",
  (text) => {
    expect(spokenText(text)).toBe(text);
  },
);
