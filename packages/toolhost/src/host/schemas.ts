import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { type Parsed, parseWith, refusal } from "../json-schema.ts";
import { isShape, type Shape } from "../parameters.ts";
import { parseArguments, roundedIn, tooLong } from "./numbers.ts";

export type InputSchema = StandardSchemaV1 | Shape;

const isStandard = (schema: unknown): schema is StandardSchemaV1 => "~standard" in Object(schema);

export async function jsonSchemaOf(schema: InputSchema): Promise<unknown> {
  if (!isStandard(schema)) {
    if (!isShape(schema)) throw new Error("it is neither a JSON Schema nor a Standard Schema, such as z.object({ … })");
    const parts = [...Object.values(schema), ...Object.values(schema.properties ?? {})];
    if (parts.some(isStandard)) throw new Error("it holds schemas, but is not one. Put them in z.object({ … })");
    // A trial parse finds a broken reference or a value that is not JSON, before any call meets it.
    parseWith(schema, {});
    return schema;
  }
  const { vendor, jsonSchema }: StandardSchemaV1.Props & Partial<StandardJSONSchemaV1.Props> = schema["~standard"];
  const lenient = { unrepresentable: "any" } as const;
  if (jsonSchema) return jsonSchema.input({ target: "draft-2020-12", libraryOptions: vendor === "zod" ? lenient : {} });
  if ("_zod" in schema) return (await import("zod")).toJSONSchema(schema as never, { io: "input", ...lenient });
  if (vendor === "zod") {
    const { zodToJsonSchema } = await import("zod-to-json-schema");
    return zodToJsonSchema(schema as never, {
      pipeStrategy: "input",
      removeAdditionalStrategy: "strict",
      allowedAdditionalProperties: undefined,
    });
  }
  throw new Error(`${vendor} gives no JSON Schema for it. Wrap it with that library's Standard JSON Schema adapter`);
}

export async function parse(schema: InputSchema, json: string): Promise<Parsed> {
  const { args, long } = parseArguments(json);
  const parsed = await validate(schema, args);
  const isTooLong = "problem" in parsed && parsed.problem.includes("received bigint");
  const lost = "value" in parsed ? roundedIn(parsed.value, long) : isTooLong ? long[0] : undefined;
  return lost === undefined ? parsed : { problem: tooLong(lost) };
}

async function validate(schema: InputSchema, args: unknown): Promise<Parsed> {
  if (!isStandard(schema)) return parseWith(schema, args);
  const result = await schema["~standard"].validate(args);
  if (!result.issues) return { value: result.value };
  return refusal(
    result.issues.map(({ path = [], message }) => ({
      path: path.map((step) => String(typeof step === "object" ? step.key : step)).join("."),
      message,
    })),
  );
}
