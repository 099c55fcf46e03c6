export const FILE_MB_MAX = 200;
/** Of all the parts of a DOCX, XLSX or PPTX together. */
export const UNPACKED_MB_MAX = 500;
/** Of all the sheets of a workbook. An empty cell counts if a filled cell follows it in its row. */
export const CELLS_MAX = 5_000_000;
export const TEXT_CHARS_MAX = 60_000_000;
export const RENDERED_PIXELS_MAX = 40_000_000;
export const IMAGE_PIXELS_MAX = 120_000_000;
/** A larger PNG is shown as a JPEG, since each later request carries the image again. */
export const PICTURE_BYTES_MAX = 1_000_000;
export const OCR_DPI = 300;
/** The most that the longer side of a page has when OCR gets it. */
export const OCR_SIDE_PIXELS = 3600;
export const OCR_MEMORY_MB = 2048;
