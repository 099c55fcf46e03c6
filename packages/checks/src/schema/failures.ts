import type { KeyPath } from "@errand/protocol";
import { type CompiledSchema, type EvaluationPlugin, interpret } from "@hyperjump/json-schema/experimental";
import { fromJs, type JsonNode } from "@hyperjump/json-schema/instance/experimental";
import { keywordName } from "./shape.ts";

export interface Failure {
  /** "false" where the subschema allows nothing. */
  keyword: string;
  /** The keyword's URI, which like failures share. */
  rule: string;
  /** The keyword's compiled value. */
  expected: unknown;
  node: JsonNode;
}

/** Keywords whose subschemas' failures would mislead if they were reported as things to mend. */
const OPAQUE = new Set(["not", "contains", "propertyNames"]);

/** Why a value fails a schema, in terms of its innermost causes. Empty if it passes. */
export function failuresOf(schema: CompiledSchema, value: unknown): Failure[] {
  const instance = fromJs(value as Parameters<typeof fromJs>[0]);
  if (interpret(schema, instance).valid) return [];

  const schemas: Failure[][] = [];
  // For each keyword under way, the failures of each subschema that it has tried.
  const keywords: Failure[][][] = [[]];
  const collector: EvaluationPlugin = {
    beforeSchema: () => schemas.push([]),
    beforeKeyword: () => keywords.push([]),
    afterKeyword([id, rule, expected], node, _context, valid) {
      const branches = keywords.pop() ?? [];
      if (valid) return;
      for (const cause of causes({ keyword: keywordName(id), rule, expected, node }, branches)) {
        schemas.at(-1)?.push(cause);
      }
    },
    afterSchema(rule, node, { ast }) {
      const failures = schemas.pop() ?? [];
      if (ast[rule] === false) failures.push({ keyword: "false", rule, expected: false, node });
      keywords.at(-1)?.push(failures);
    },
  };
  interpret(schema, instance, { plugins: [collector] });
  return keywords.flat(2);
}

function causes(failure: Failure, branches: Failure[][]): Failure[] {
  if (OPAQUE.has(failure.keyword)) return [failure];
  if (failure.keyword === "anyOf" || failure.keyword === "oneOf") return nearestBranch(failure, branches);
  const inner = branches.flat();
  return inner.length > 0 ? inner : [failure];
}

/** Of the alternatives that are for this type of value, the one with least to mend. */
function nearestBranch(failure: Failure, branches: Failure[][]): Failure[] {
  if (branches.some((branch) => branch.length === 0)) return [failure];
  const own = (keyword: string) => (cause: Failure) => cause.keyword === keyword && cause.node === failure.node;
  const apt = branches.filter((branch) => !branch.some(own("type")));
  const pooled = (keyword: string, from: Failure[]): Failure[] => [
    { ...failure, keyword, expected: from.flatMap(({ expected }) => expected) },
  ];
  if (apt.length === 0) return pooled("type", branches.flat().filter(own("type")));
  const options = apt.flat();
  if (options.every((cause) => own("const")(cause) || own("enum")(cause))) return pooled("enum", options);
  return apt.reduce((best, branch) => (branch.length < best.length ? branch : best));
}

export function pathOf(node: JsonNode): KeyPath {
  const { parent } = node;
  if (!parent) return [];
  const step = node.pointer.slice(node.pointer.lastIndexOf("/") + 1);
  if (parent.type === "array") return [...pathOf(parent), Number(step)];
  return [...pathOf(parent.parent ?? parent), step.replaceAll("~1", "/").replaceAll("~0", "~")];
}
