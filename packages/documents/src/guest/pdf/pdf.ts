/// <reference path="../wasm.d.ts" />
import { init, type WrappedPdfiumModule } from "@embedpdf/pdfium";
import wasm from "@embedpdf/pdfium/pdfium.wasm";
import { damaged, needsPassword, UnreadableFile } from "../../unreadable.ts";

const [ERROR_PASSWORD, ERROR_SECURITY] = [4, 5];
const FLATTENED = 1;
const SCRATCH_BYTES = 2 ** 16;

declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => object;
};
const compiled = new WebAssembly.Module(wasm);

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
  withPage<Result>(number: number, use: (page: number) => Result): Result {
    const { api } = this;
    if (!Number.isInteger(number) || number < 1 || number > this.pages) {
      throw new UnreadableFile(`has no page ${number}. Its pages are 1 to ${this.pages}.`);
    }
    let page = this.#load(number);
    if (api.FPDFPage_GetAnnotCount(page) > 0 && api.FPDF_GetFormType(this.handle) > 0) this.#drawFields(page);
    if (api.FPDFPage_Flatten(page, 0) === FLATTENED) {
      api.FPDF_ClosePage(page);
      page = this.#load(number);
    }
    const result = use(page);
    api.FPDF_ClosePage(page);
    return result;
  }

  /** The 32-bit floats that a call has just written to `scratch`. */
  floats(count: number): number[] {
    return Array.from(this.api.pdfium.HEAPF32.subarray(this.scratch / 4, this.scratch / 4 + count));
  }

  #load(number: number): number {
    const page = this.api.FPDF_LoadPage(this.handle, number - 1);
    if (!page) throw damaged(`page ${number} does not open`);
    return page;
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
