import type { TokenAccess } from "@errand/app/token-access";
import { messageOf, UsageError } from "@errand/protocol";
import { parseOrExplain } from "@errand/task";
import type { Context } from "hono";
import type { z } from "zod";
import type { GatewayContext } from "../context.ts";

/** One route, as both the server and the OpenAPI document know it. */
export interface Operation {
  id: string;
  method: "get" | "post";
  /** It may hold `{id}`. */
  path: string;
  summary: string;
  body?: z.ZodType;
  query?: z.ZodObject;
  headers?: z.ZodObject;
  /** Without a `type` the answer is JSON, and without a `schema` it is bytes. */
  answer: { status: 200 | 202; schema?: z.ZodType; type?: string };
  handle(c: Context, access: TokenAccess, gateway: GatewayContext): Promise<Response>;
}

interface Call<Body, Query, Headers> {
  c: Context;
  access: TokenAccess;
  gateway: GatewayContext;
  id: string;
  body: Body;
  query: Query;
  headers: Headers;
}

/** @param act gets the parsed request, and gives a response or else the JSON of one */
export function operation<Body extends z.ZodType, Query extends z.ZodObject, Headers extends z.ZodObject>(
  spec: Omit<Operation, "handle"> & { body?: Body; query?: Query; headers?: Headers },
  act: (call: Call<z.output<Body>, z.output<Query>, z.output<Headers>>) => Promise<unknown>,
): Operation {
  return {
    ...spec,
    async handle(c, access, gateway) {
      const given = Object.keys(spec.headers?.shape ?? {}).map((name) => [name, c.req.header(name)]);
      const parts = {
        headers: spec.headers && parseOrExplain(spec.headers, Object.fromEntries(given)),
        query: spec.query && parseOrExplain(spec.query, queryOf(c, spec.query)),
        body: spec.body && parseOrExplain(spec.body, parseJson(await c.req.arrayBuffer())),
      };
      const answer = await act({ c, access, gateway, id: c.req.param("id") ?? "", ...parts } as Parameters<
        typeof act
      >[0]);
      return answer instanceof Response ? answer : c.json(answer as object, spec.answer.status);
    },
  };
}

/** A parameter whose schema is a list may be repeated. */
function queryOf(c: Context, { shape }: z.ZodObject): object {
  const isList = (name: string): boolean => Object.hasOwn(shape, name) && shape[name].safeParse([]).data?.length === 0;
  return Object.fromEntries(
    Object.entries(c.req.queries()).map(([name, all]) => [name, isList(name) ? all : all?.[0]]),
  );
}

/** The content type is not looked at, because `curl -d` sends a wrong one. No body counts as an empty object. */
function parseJson(bytes: ArrayBuffer): unknown {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes).trim() || "{}");
  } catch (cause) {
    throw new UsageError(`The body must be JSON in UTF-8: ${messageOf(cause)}.`, { cause });
  }
}
