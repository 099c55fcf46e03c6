// Images and PDFs for tests, written and read back by ImageMagick in the test's own process.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import {
  CompositeOperator,
  ImageMagick,
  initializeImageMagick,
  MagickColor,
  MagickImage,
} from "@imagemagick/magick-wasm";

await initializeImageMagick(
  readFileSync(createRequire(import.meta.url).resolve("@imagemagick/magick-wasm/magick.wasm")),
);

/** An image of one colour, whose top left quarter is red. `change` may alter it before it is written. */
export function picture({ width = 64, height = 48, format = "PNG", color = "blue", change = () => {} } = {}) {
  const image = MagickImage.create(new MagickColor(color), width, height);
  const corner = MagickImage.create(new MagickColor("red"), Math.ceil(width / 2), Math.ceil(height / 2));
  image.composite(corner, CompositeOperator.Over);
  change(image);
  const bytes = image.write(format, (data) => Buffer.from(data));
  for (const made of [image, corner]) made.dispose();
  return bytes;
}

const NAMES = { "1,0,0": "red", "0,1,0": "green", "0,0,1": "blue", "1,1,1": "white", "0,0,0": "black" };

/** The colours of an image's top left and bottom right corners, without regard to its orientation or transparency. */
export const cornersOf = (bytes) =>
  ImageMagick.read(bytes, (image) =>
    image.getPixels((pixels) =>
      [pixels.toByteArray(0, 0, 1, 1, "RGB"), pixels.toByteArray(image.width - 1, image.height - 1, 1, 1, "RGB")].map(
        (rgb) => NAMES[Array.from(rgb, (value) => Math.round(value / 255))],
      ),
    ),
  );

/** A PDF with a page in each of these colours, which says "Page 1 is red" or the like. */
export function colouredPdf(...colors) {
  const rgb = (color) =>
    Object.keys(NAMES)
      .find((key) => NAMES[key] === color)
      .replaceAll(",", " ");
  const pages = colors.flatMap((color, index) => {
    const content = `${rgb(color)} rg 0 0 300 400 re f 0 g BT /F 18 Tf 40 200 Td (Page ${index + 1} is ${color}) Tj ET`;
    return [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 400]/Resources<</Font<</F 3 0 R>>>>/Contents ${5 + 2 * index} 0 R>>`,
      `<</Length ${content.length}>>\nstream\n${content}\nendstream`,
    ];
  });
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${colors.length}/Kids[${colors.map((_, index) => `${4 + 2 * index} 0 R`).join(" ")}]>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ...pages,
  ];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join("");
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF\n`);
}
