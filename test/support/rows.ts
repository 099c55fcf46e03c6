import { call } from "./project.ts";

/** The rows in a request to a worker of a task with `rows`. */
export const rowsIn = ({ first }) =>
  first
    .split("\n")
    .filter((line) => line.startsWith('{"row":'))
    .map((line) => JSON.parse(line));

/** A script that answers every row with `answerOf(row, model)`. */
export const answering = (answerOf) => (request) => ({
  calls: [call("answer", { rows: rowsIn(request).map((row) => ({ row: row.row, ...answerOf(row, request.model) })) })],
});
