/**
 * Parses a stream of JSON, a value a line. Unlike readline, it does not also split at U+2028 inside a string.
 * @template Value
 * @param {import("node:stream").Readable} stream
 * @param {(value: Value) => void} onValue
 * @returns {void}
 */
export function readJsonLines(stream, onValue) {
  let unread = "";
  stream.setEncoding("utf8").on("data", (/** @type {string} */ chunk) => {
    const lines = chunk.split("\n");
    lines[0] = unread + lines[0];
    unread = lines.pop() ?? "";
    for (const line of lines) onValue(JSON.parse(line));
  });
}
