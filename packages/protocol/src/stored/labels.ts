import { z } from "zod";
import { UsageError } from "../errors.ts";

const NAME_LENGTH_MAX = 200;

export const Labels = z.record(z.string(), z.string());
export type Labels = z.infer<typeof Labels>;

/** Fills in a name like `{labels.customer}`, which the task gives at `key`. */
export function nameFrom(template: string, labels: Labels | undefined, key: string): string {
  const fail = (message: string): never => {
    throw new UsageError(message, { at: [key] });
  };
  const name = template.replaceAll(/\{([^{}]*)\}/g, (whole, inner: string) => {
    const label = inner.trim().match(/^labels\.(.+)$/)?.[1] ?? fail(`${whole} is unknown. Write {labels.KEY}.`);
    // Without labels, only the form is checked.
    if (!labels) return label;
    const value = Object.hasOwn(labels, label) ? labels[label]?.trim() : undefined;
    return value || fail(`it is named after the label "${label}", which this run lacks. Add --label ${label}=VALUE.`);
  });
  if (name.length > NAME_LENGTH_MAX) fail(`its name has more than ${NAME_LENGTH_MAX} characters. Shorten it.`);
  return name.trim().normalize();
}
