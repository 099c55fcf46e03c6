import { isObject, isRawJSON } from "@errand/protocol";
import { type Form, Forms, fieldOf, itemOf, listOf, type Shape } from "./forms.ts";
import { keepDigits, spellingOf, unquote } from "./numerals.ts";

/** A value converted to fit one form. `cost` measures how far it is from what the model wrote. */
interface Reading {
  value: unknown;
  cost: number;
}

const COST = { converted: 1, unknownKey: 2, wrapped: 2, serialized: 3, misfit: 1e6 };
/** Nested choices multiply. After this many readings, the remaining values stay as the model wrote them. */
const READINGS_MAX = 200_000;

/**
 * Mends slips that have only one meaning under a schema: "20" for 20, a list written as a string, a blank for an
 * optional field. Among a schema's choices, the choice that needs the least mending wins, so a value that fits is left
 * alone. A value that cannot be mended is left for the schema's validation to explain.
 */
export function forgive(given: unknown, schema: Shape): unknown {
  const forms = new Forms(schema);
  let readings = 0;

  function read(value: unknown, schemas: unknown[], mayWrap = true): Reading {
    let best: Reading | undefined;
    for (const form of forms.of(schemas)) {
      for (const type of typesOf(form) ?? [typeOf(value)]) {
        if (++readings > READINGS_MAX) return best ?? { value, cost: 0 };
        const reading = asType(value, type, form, mayWrap);
        const listed = reading && amongValues(reading, form);
        if (listed && (!best || listed.cost < best.cost)) best = listed;
        if (best?.cost === 0) return best;
      }
    }
    return best ?? { value, cost: COST.misfit };
  }

  function asType(written: unknown, type: string, form: Form, mayWrap: boolean): Reading | undefined {
    const fits = (value: unknown): boolean =>
      type === "integer" ? Number.isInteger(numberOf(value)) : typeOf(value) === type;
    if (fits(written)) return within(written, form);
    if (written === null) return undefined;
    if (type === "string") {
      const isFlat = typeof written !== "object" || isRawJSON(written);
      return { value: JSON.stringify(written), cost: isFlat ? COST.converted : COST.serialized };
    }
    const value = typeof written === "string" ? meaningOf(written) : written;
    if (fits(value)) return dearer(within(value, form), COST.converted);
    if (type !== "array" || !mayWrap) return undefined;
    const item = read(written, itemOf(form, 0), false);
    return { value: [item.value], cost: item.cost + COST.wrapped };
  }

  function within(value: unknown, form: Form): Reading {
    if (Array.isArray(value)) {
      const items = value.map((item, index) => read(item, itemOf(form, index)));
      return { value: items.map((item) => item.value), cost: sum(items) };
    }
    return isObject(value) && !isRawJSON(value) ? withinObject(value, form) : { value, cost: 0 };
  }

  function withinObject(object: Shape, form: Form): Reading {
    const required = form.shapes.flatMap((shape) => listOf(shape.required));
    const namesFields = form.shapes.some(({ properties }) => isObject(properties));
    const fields = Object.entries(object).map(([key, written]): Reading & { key: string } => {
      const { schemas, isNamed } = fieldOf(form, key);
      const isUnknown = namesFields && !isNamed && schemas.every((schema) => schema === false);
      const isOption = (isNamed || isUnknown) && !required.includes(key);
      if (isOption && isBlank(written) && !forms.of(schemas).some((allowed) => names(allowed, written)))
        return { key, value: undefined, cost: COST.converted };
      return { key, ...dearer(read(written, schemas), isUnknown ? COST.unknownKey : 0) };
    });
    const missing = required.filter((key) => typeof key === "string" && !Object.hasOwn(object, key));
    return {
      value: Object.fromEntries(fields.flatMap(({ key, value }) => (value === undefined ? [] : [[key, value]]))),
      cost: sum(fields) + missing.length * COST.misfit,
    };
  }

  return read(given, [schema, { type: "object" }], false).value;
}

const sum = (readings: Reading[]): number => readings.reduce((all, { cost }) => all + cost, 0);

const dearer = ({ value, cost }: Reading, more: number): Reading => ({ value, cost: cost + more });

const numberOf = (value: unknown): unknown => (isRawJSON(value) ? Number(spellingOf(value)) : value);

const isBlank = (value: unknown): boolean => value === null || (typeof value === "string" && !value.trim());

/** Whether a form explicitly allows this blank value. */
const names = ({ types, values }: Form, blank: unknown): boolean =>
  values ? values.includes(blank) : blank === null && (types?.includes("null") ?? false);

function typeOf(value: unknown): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof numberOf(value);
}

/** A schema need not state a type that its other keywords show. */
function typesOf({ types, values, shapes }: Form): string[] | undefined {
  if (types || values) return types ?? [...new Set(values?.map(typeOf))];
  if (shapes.some(({ properties }) => properties)) return ["object"];
  return shapes.some(({ items, prefixItems }) => items ?? prefixItems) ? ["array"] : undefined;
}

/** What a string stands for where no string is wanted. */
function meaningOf(text: string): unknown {
  if (isBlank(text)) return null;
  return unquote(/^\s*(true|false|null)\s*$/i.test(text) ? text.toLowerCase() : text, keepDigits);
}

/** An enum's word may be written in another case. */
function amongValues(reading: Reading, { values }: Form): Reading {
  const value = numberOf(reading.value);
  if (!values || values.includes(value) || (typeof value === "object" && value !== null)) return reading;
  const plain = (word: unknown): unknown => (typeof word === "string" ? word.trim().toLowerCase() : word);
  const alike = values.filter((word) => plain(word) === plain(value));
  return alike.length === 1 ? { value: alike[0], cost: reading.cost + COST.converted } : dearer(reading, COST.misfit);
}
