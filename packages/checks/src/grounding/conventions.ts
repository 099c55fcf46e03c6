import type { Mark, Readings } from "../numbers.ts";
import type { Passage } from "./text.ts";

/** A figure that holds a point or a comma, where it stands. */
export interface Sighting {
  figure: string;
  readings: Readings;
  passage: Passage;
  currency: string | undefined;
  fillsCell: boolean;
}

/** What one input shows of its decimal marks, which settles whether its `1,250` is 1250 or 1.25. */
export class Conventions {
  /** By column, by currency, and under "" for figures with no currency. */
  readonly #marks = new Map<Passage | string, Set<Mark>>();

  learn({ figure, readings: { point, comma }, passage, currency, fillsCell }: Sighting): void {
    if (point !== undefined && comma !== undefined) {
      // Nobody writes $50,000 for fifty dollars.
      if (currency && /^\d+[.,]000$/.test(figure)) this.#note(currency, figure.includes(",") ? "point" : "comma");
      return;
    }
    const mark = point === undefined ? "comma" : "point";
    if (passage.kind === "column" && fillsCell) this.#note(passage, mark);
    // A bare 2.5 may be a version and 192.168.100.200 an address, in a text of either convention.
    const isGrouped = /[.,'’\s]\d+[.,]\d/.test(figure);
    if (currency && (isGrouped || /[.,]\d\d$/.test(figure))) this.#note(currency, mark);
    else if (isGrouped && passage.kind !== "code" && !/^[\d.]+$/.test(figure)) this.#note("", mark);
  }

  /** A mark is ruled out where the input shows only the other mark. */
  allows(mark: Mark, { passage, currency }: Pick<Sighting, "passage" | "currency">): boolean {
    // Programs write a decimal point, whatever the page around them does.
    if (passage.kind === "code" && !currency && mark === "point") return true;
    const nearest = this.#marks.get(passage) ?? this.#marks.get(currency ?? "") ?? this.#marks.get("");
    const others = currency ? [] : [...this.#marks].filter(([key]) => typeof key === "string");
    const shown = nearest ?? new Set(others.flatMap(([, marks]) => [...marks]));
    return shown.size === 0 || shown.has(mark);
  }

  #note(key: Passage | string, mark: Mark): void {
    this.#marks.set(key, (this.#marks.get(key) ?? new Set<Mark>()).add(mark));
  }
}
