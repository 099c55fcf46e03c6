import type { Border, Grid, Rule } from "../layout/page.ts";
import { turn } from "./glyphs.ts";
import type { Pdf } from "./pdf.ts";

type Matrix = [number, number, number, number, number, number];

const [PATH, IMAGE, FORM] = [2, 3, 5];
const LINE_TO = 0;
/** A page with more lines than this is a drawing, and not a table. */
const LINES_MAX = 10_000;
const DEPTH_MAX = 8;

/** What a page draws besides text. The lines are placed as glyphs at `angle` are. */
export class Shapes implements Grid {
  readonly rules: Rule[] = [];
  readonly borders: Border[] = [];
  /** In square points. */
  imageArea = 0;
  /** How many pieces its paths have. Text that was turned into outlines has very many. */
  segments = 0;
  readonly #pdf: Pdf;
  readonly #angle: number;

  constructor(pdf: Pdf, page: number, angle: number) {
    this.#pdf = pdf;
    this.#angle = angle;
    for (let at = 0, count = pdf.api.FPDFPage_CountObjects(page); at < count; at++) {
      this.#add(pdf.api.FPDFPage_GetObject(page, at), [1, 0, 0, 1, 0, 0], 0);
    }
  }

  #add(object: number, [A, B, C, D, E, F]: Matrix, depth: number): void {
    const { api, scratch } = this.#pdf;
    const type = api.FPDFPageObj_GetType(object);
    if (![PATH, IMAGE, FORM].includes(type) || !api.FPDFPageObj_GetMatrix(object, scratch)) return;
    const [a, b, c, d, e, f] = [...this.#pdf.floats(6)] as Matrix;
    const matrix: Matrix = [
      a * A + b * C,
      a * B + b * D,
      c * A + d * C,
      c * B + d * D,
      e * A + f * C + E,
      e * B + f * D + F,
    ];
    if (type === IMAGE) this.imageArea += Math.abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]);
    else if (type === PATH) this.#addPath(object, matrix);
    else {
      for (let at = 0, count = depth < DEPTH_MAX ? api.FPDFFormObj_CountObjects(object) : 0; at < count; at++) {
        this.#add(api.FPDFFormObj_GetObject(object, at), matrix, depth + 1);
      }
    }
  }

  #addPath(path: number, [a, b, c, d, e, f]: Matrix): void {
    const { api, scratch } = this.#pdf;
    const count = api.FPDFPath_CountSegments(path);
    this.segments += count;
    let [x0, y0] = [0, 0];
    for (let at = 0; at < count && this.rules.length + this.borders.length < LINES_MAX; at++) {
      const segment = api.FPDFPath_GetPathSegment(path, at);
      api.FPDFPathSegment_GetPoint(segment, scratch, scratch + 4);
      const [u = 0, v = 0] = this.#pdf.floats(2);
      const [x, y] = turn(this.#angle, u * a + v * c + e, u * b + v * d + f);
      if (api.FPDFPathSegment_GetType(segment) === LINE_TO) {
        const [across, down] = [Math.abs(x - x0), Math.abs(y - y0)];
        if (down < 1 && across > 3) this.rules.push({ y, left: Math.min(x, x0), right: Math.max(x, x0) });
        if (across < 1 && down > 3) this.borders.push({ x, top: Math.min(y, y0), bottom: Math.max(y, y0) });
      }
      [x0, y0] = [x, y];
    }
  }
}
