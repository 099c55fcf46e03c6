import type { OutputValue } from "@errand/app/result";
import type { Unparsed } from "../calls.ts";

/** A run's or an item's result with its output's value, in a form that JSON can carry. */
export function unparsed<Of>(result: object, { value, eachRecord = false }: Partial<OutputValue> = {}): Unparsed<Of> {
  const isBase64 = Buffer.isBuffer(value);
  return { result: { ...result, value: isBase64 ? value.toString("base64") : value } as Of, eachRecord, isBase64 };
}
