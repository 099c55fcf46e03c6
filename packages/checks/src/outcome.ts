/** With an `error`, the check itself could not run, which is no fault of the output. */
export type CheckOutcome<Value> = { value: Value } | { error: string };
