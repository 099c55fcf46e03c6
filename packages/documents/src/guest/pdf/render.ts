import { RENDERED_PIXELS_MAX } from "../../limits.ts";
import { Pdf } from "./pdf.ts";

const WHITE = 0xffffffff;
const [WITH_ANNOTATIONS, AS_RGBA] = [0x01, 0x10];
const COMPRESSION = 3;

export async function renderPng(
  bytes: Uint8Array,
  { page: number, side }: { page: number; side: number },
): Promise<{ bytes: Uint8Array; width: number; height: number; pages: number }> {
  const pdf = await Pdf.open(bytes);
  const { api, scratch, pages } = pdf;
  return pdf.withPage(number, (page) => {
    const [across, down] = [api.FPDF_GetPageWidthF(page), api.FPDF_GetPageHeightF(page)];
    const scale = Math.min(side / Math.max(across, down), Math.sqrt(RENDERED_PIXELS_MAX / (across * down)));
    const [width, height] = [Math.max(1, Math.round(across * scale)), Math.max(1, Math.round(down * scale))];
    const bitmap = api.FPDFBitmap_Create(width, height, 1);
    api.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
    api.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, WITH_ANNOTATIONS | AS_RGBA);
    const size = api.EPDF_PNG_EncodeRGBA(
      api.FPDFBitmap_GetBuffer(bitmap),
      width,
      height,
      width * 4,
      COMPRESSION,
      scratch,
    );
    const start = api.pdfium.getValue(scratch, "*");
    return { bytes: api.pdfium.HEAPU8.slice(start, start + size), width, height, pages };
  });
}
