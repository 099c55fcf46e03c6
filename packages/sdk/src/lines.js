/**
 * Reads a stream line by line. readline would also split at U+2028, which a line of JSON may hold inside a string.
 * @param {import("node:stream").Readable} stream
 * @param {(line: string) => void} onLine
 * @returns {void}
 */
export function readLines(stream, onLine) {
  let unread = "";
  stream.setEncoding("utf8").on("data", (/** @type {string} */ chunk) => {
    const lines = chunk.split("\n");
    lines[0] = unread + lines[0];
    unread = lines.pop() ?? "";
    for (const line of lines) onLine(line);
  });
}
