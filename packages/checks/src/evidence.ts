import type { Check, Coverage } from "@errand/protocol";
import { claimsOf, Grounding } from "./grounding/grounded.ts";
import type { Problems } from "./problems.ts";
import type { TextFile } from "./records/format.ts";
import type { Sourcing } from "./sourcing/sourced.ts";

/** What the inputs show of the values that `grounded` and `sourced` cover. */
export class Evidence {
  readonly grounding: Grounding;
  readonly #sourcings: Sourcing[];

  private constructor(grounding: Grounding, sourcings: Sourcing[]) {
    this.grounding = grounding;
    this.#sourcings = sourcings;
  }

  static async gather(records: unknown[], fields: string[], checks: Check[], inputs: TextFile[]): Promise<Evidence> {
    const sourcings: Sourcing[] = [];
    for (const check of checks) {
      if (check.kind !== "sourced") continue;
      sourcings.push(await (await import("./sourcing/sourced.ts")).Sourcing.of(records, check, inputs));
    }
    // `sourced` has found most of its values already, so the inputs are seldom read a second time.
    const others = fields.filter((field) => !sourcings.some(({ check }) => check.fields.includes(field)));
    const claims = [...claimsOf(records, others), ...sourcings.flatMap(({ unconfirmed }) => unconfirmed)];
    return new Evidence(new Grounding(claims, inputs), sourcings);
  }

  report(problems: Problems): void {
    this.grounding.report(problems);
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
