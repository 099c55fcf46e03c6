/// <reference path="../wasm.d.ts" />
import { init, type WrappedPdfiumModule } from "@embedpdf/pdfium";
import wasm from "@embedpdf/pdfium/pdfium.wasm";
import { damaged, needsPassword, UnreadableFile } from "../../unreadable.ts";

const [ERROR_PASSWORD, ERROR_SECURITY] = [4, 5];
const [FLATTENED, WIDGET] = [1, 20];
const SCRATCH_BYTES = 2 ** 16;

declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => object;
};
const compiled = new WebAssembly.Module(wasm);

/** A form's check box or radio button, at its centre. A tick is drawn as a shape or a symbol, and not as text. */
export interface CheckBox {
  x: number;
  y: number;
  size: number;
  isChecked: boolean;
}

/** An open PDF. Each has a PDFium of its own, so that one file cannot corrupt the reading of the next. */
export class Pdf {
  readonly api: WrappedPdfiumModule;
  readonly handle: number;
  readonly pages: number;
  /** Memory for what PDFium's functions give back through pointers. */
  readonly scratch: number;

  private constructor(api: WrappedPdfiumModule, bytes: Uint8Array) {
    this.api = api;
    api.PDFiumExt_Init();
    this.scratch = api.pdfium.wasmExports.malloc(SCRATCH_BYTES);
    const start = api.pdfium.wasmExports.malloc(bytes.length);
    api.pdfium.HEAPU8.set(bytes, start);
    this.handle = api.FPDF_LoadMemDocument(start, bytes.length, "");
    if (!this.handle) {
      const isLocked = [ERROR_PASSWORD, ERROR_SECURITY].includes(api.FPDF_GetLastError());
      throw isLocked ? needsPassword() : damaged("it does not open as a PDF");
    }
    this.pages = api.FPDF_GetPageCount(this.handle);
    if (this.pages === 0) throw damaged("it has no pages");
  }

  static async open(bytes: Uint8Array): Promise<Pdf> {
    const instantiateWasm = (imports: object, receive: (instance: never) => undefined): undefined =>
      receive(new WebAssembly.Instance(compiled, imports) as never);
    return new Pdf(await init({ instantiateWasm }), bytes);
  }

  /** Lends out a page, counted from 1, whose form fields and stamps have become part of its content. */
  withPage<Result>(number: number, use: (page: number, boxes: CheckBox[]) => Result): Result {
    const { api } = this;
    if (!Number.isInteger(number) || number < 1 || number > this.pages) {
      throw new UnreadableFile(`has no page ${number}. Its pages are 1 to ${this.pages}.`);
    }
    let page = this.#load(number);
    if (api.FPDFPage_GetAnnotCount(page) > 0 && api.FPDF_GetFormType(this.handle) > 0) this.#drawFields(page);
    const boxes = this.#checkBoxes(page);
    if (api.FPDFPage_Flatten(page, 0) === FLATTENED) {
      api.FPDF_ClosePage(page);
      page = this.#load(number);
    }
    const result = use(page, boxes);
    api.FPDF_ClosePage(page);
    return result;
  }

  /** The 32-bit floats that a call has just written to `scratch`. */
  floats(count: number): Float32Array {
    return this.api.pdfium.HEAPF32.subarray(this.scratch / 4, this.scratch / 4 + count);
  }

  #load(number: number): number {
    const page = this.api.FPDF_LoadPage(this.handle, number - 1);
    if (!page) throw damaged(`page ${number} does not open`);
    return page;
  }

  #checkBoxes(page: number): CheckBox[] {
    const { api, scratch } = this;
    return Array.from({ length: api.FPDFPage_GetAnnotCount(page) }).flatMap((_, at) => {
      const annotation = api.FPDFPage_GetAnnot(page, at);
      api.FPDFAnnot_GetStringValue(annotation, "AS", scratch, SCRATCH_BYTES);
      const state = api.FPDFAnnot_GetSubtype(annotation) === WIDGET ? api.pdfium.UTF16ToString(scratch) : "";
      api.FPDFAnnot_GetRect(annotation, scratch);
      api.FPDFPage_CloseAnnot(annotation);
      const [left = 0, top = 0, right = 0, bottom = 0] = this.floats(4);
      const [width, size] = [Math.abs(right - left), Math.abs(top - bottom)];
      const box = { x: (left + right) / 2, y: (top + bottom) / 2, size, isChecked: state !== "Off" };
      return state !== "" && width < 2 * size ? [box] : [];
    });
  }

  /** A program that fills in a form may leave it to the viewer to draw the values. */
  #drawFields(page: number): void {
    const { api } = this;
    const form = api.PDFiumExt_InitFormFillEnvironment(this.handle, api.PDFiumExt_OpenFormFillInfo());
    api.FORM_OnAfterLoadPage(page, form);
    api.FORM_OnBeforeClosePage(page, form);
    api.PDFiumExt_ExitFormFillEnvironment(form);
  }
}
