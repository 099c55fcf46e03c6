import { z } from "zod";
import type { Operation } from "./operation.ts";
import { COMPONENTS, Problem, WebhookBody } from "./schemas.ts";

const NAMES = new Map<z.ZodType, string>(
  Object.entries({ ...COMPONENTS.requests, ...COMPONENTS.responses }).map(([name, schema]) => [schema, name]),
);

const uri = (name: string): string => `#/components/schemas/${name}`;
const content = (schema: z.ZodType, type = "application/json"): object => ({
  [type]: { schema: { $ref: uri(NAMES.get(schema) ?? "") } },
});

/** Both sides are converted as input, so that an answer's objects stay open to the fields that later versions add. */
function components(): object {
  const registry = z.registry<{ id: string }>();
  for (const [schema, id] of NAMES) registry.add(schema, { id });
  const { schemas } = z.toJSONSchema(registry, { io: "input", uri });
  return Object.fromEntries(
    Object.entries(schemas).map(([name, { $schema: _, $id: __, ...schema }]) => [name, schema]),
  );
}

function parameters(place: "query" | "header", object: z.ZodObject | undefined): object[] {
  const { properties = {} } = object ? z.toJSONSchema(object, { io: "input" }) : {};
  return Object.entries(properties).map(([name, property]) => {
    const { description, ...schema } = property as { description?: string };
    return { name, in: place, description, schema };
  });
}

function describe({ id, path, summary, body, query, headers, answer: { status, schema, type } }: Operation): object {
  const answer =
    type === undefined && schema
      ? { description: summary, content: content(schema) }
      : {
          description: schema ? `Server-sent events. The data of each is a ${NAMES.get(schema)}, as JSON.` : summary,
          content: { [type ?? ""]: { schema: { type: "string", ...(!schema && { format: "binary" }) } } },
        };
  return {
    operationId: id,
    summary,
    parameters: [
      ...(path.includes("{id}") ? [{ name: "id", in: "path", required: true, schema: { type: "string" } }] : []),
      ...parameters("query", query),
      ...parameters("header", headers),
    ],
    requestBody: body && { required: !body.safeParse({}).success, content: content(body) },
    responses: {
      [status]: answer,
      ...(type && schema && { 204: { description: "The run is over, and has no later event." } }),
      default: {
        description: "What went wrong, as RFC 9457 has it.",
        content: content(Problem, "application/problem+json"),
      },
    },
  };
}

export function openApiDocument(operations: Operation[], version: string): object {
  const paths = Array.from(
    Map.groupBy(operations, ({ path }) => path),
    ([path, all]) => [path, Object.fromEntries(all.map((one) => [one.method, describe(one)]))],
  );
  const webhook = {
    operationId: "receiveWebhook",
    summary: "A run has ended or has asked a person. The request is signed as Standard Webhooks says.",
    security: [],
    requestBody: { required: true, content: content(WebhookBody) },
    responses: { "2XX": { description: "Received. After any other answer, the webhook is sent again." } },
  };
  return {
    openapi: "3.1.0",
    info: {
      title: "errand",
      version,
      description: "Starts runs of the config's tasks, follows them and fetches their outputs.",
    },
    servers: [{ url: "/" }],
    security: [{ token: [] }],
    paths: Object.fromEntries(paths),
    webhooks: { run: { post: webhook } },
    components: { schemas: components(), securitySchemes: { token: { type: "http", scheme: "bearer" } } },
  };
}
