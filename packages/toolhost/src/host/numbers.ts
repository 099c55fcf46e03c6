// A call's arguments reach a module as the model wrote them, or not at all.

const { rawJSON } = JSON as JSON & { rawJSON(text: string): unknown };

const raw = (number: bigint): unknown => rawJSON(`${number}`);

// A tool that passes its arguments on as JSON keeps their digits too.
Object.defineProperty(BigInt.prototype, "toJSON", {
  value(this: bigint): unknown {
    return raw(this);
  },
  writable: true,
  configurable: true,
});

/** Like `JSON.stringify`, but a bigint reaches `replace` as it is, whatever a module has made its `toJSON`. */
export function stringify(value: unknown, replace: (value: unknown) => unknown = exactly): string {
  return JSON.stringify(value, function (this: Record<string, unknown>, key, item) {
    return replace(typeof this[key] === "bigint" ? this[key] : item);
  });
}

const exactly = (value: unknown): unknown => (typeof value === "bigint" ? raw(value) : value);

/** Reads arguments in which a whole number that a double would round is a bigint. Throws on any other such number. */
export function parseArguments(json: string): { args: unknown; long: bigint[] } {
  const long: bigint[] = [];
  const args: unknown = JSON.parse(json, (_, value, { source = "" }: { source?: string } = {}) => {
    if (typeof value !== "number") return value;
    const isWhole = /^-?\d+$/.test(source);
    if (source === `${value}` && (!isWhole || BigInt(source) === BigInt(value))) return value;
    if (!isWhole) throw new Error(tooLong(source));
    long.push(BigInt(source));
    return long.at(-1);
  });
  return { args, long };
}

export const tooLong = (number: string | bigint): string =>
  `${`${number}`.slice(0, 60)} has more digits than the tool can take as a number, so it would get another. ` +
  "It can be passed only as a string, to a parameter that takes one";

/** Finds a long number that a schema has turned into a double, as `z.coerce.number()` does. */
export function roundedIn(value: unknown, long: bigint[]): bigint | undefined {
  if (typeof value === "number") return long.find((number) => Number(number) === value);
  if (typeof value !== "object" || value === null || long.length === 0) return undefined;
  return Object.values(value).reduce<bigint | undefined>((found, item) => found ?? roundedIn(item, long), undefined);
}
