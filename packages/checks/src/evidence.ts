import type { Check, Coverage } from "@errand/protocol";
import { findEchoes, reportEchoes } from "./grounding/echoes.ts";
import { type Claimed, claimsOf, Grounding } from "./grounding/grounded.ts";
import type { Problems } from "./problems.ts";
import type { Sourcing } from "./sourcing/sourced.ts";
import { type SourceTexts, sourceFiles } from "./tool-results.ts";

/** What the inputs and the tools' results show of the values that `grounded` and `sourced` cover. */
export class Evidence {
  readonly grounding: Grounding;
  readonly #sourcings: Sourcing[];
  readonly #echoes: Claimed[];

  private constructor(grounding: Grounding, sourcings: Sourcing[], echoes: Claimed[]) {
    this.#echoes = echoes;
    this.grounding = grounding;
    this.#sourcings = sourcings;
  }

  static async gather(records: unknown[], fields: string[], checks: Check[], texts: SourceTexts): Promise<Evidence> {
    const inputs = sourceFiles(texts);
    const sourcings: Sourcing[] = [];
    for (const check of checks) {
      if (check.kind !== "sourced") continue;
      sourcings.push(await (await import("./sourcing/sourced.ts")).Sourcing.of(records, check, inputs));
    }
    // `sourced` has found most of its values already, so the inputs are seldom read a second time.
    const others = fields.filter((field) => !sourcings.some(({ check }) => check.fields.includes(field)));
    const claims = [...claimsOf(records, others), ...sourcings.flatMap(({ unconfirmed }) => unconfirmed)];
    return new Evidence(new Grounding(claims, inputs), sourcings, findEchoes(records, fields, texts));
  }

  report(problems: Problems): void {
    this.grounding.report(problems);
    reportEchoes(this.#echoes, problems);
    for (const sourcing of this.#sourcings) {
      sourcing.report(({ value }) => !value.isGrounded && !this.grounding.found(value.claim), problems);
    }
  }

  get coverage(): Coverage {
    const unplacedFields = [...new Set(this.#sourcings.flatMap(({ unplacedFields }) => unplacedFields))];
    return {
      ...(unplacedFields.length > 0 && { unplacedFields }),
      ...(this.#sourcings.some(({ showsCompleteness }) => !showsCompleteness) && { mayBeIncomplete: true }),
    };
  }
}
