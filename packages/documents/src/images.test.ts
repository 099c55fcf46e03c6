import { randomBytes } from "node:crypto";
import { ColorSpace, MagickImage, MagickImageCollection } from "@imagemagick/magick-wasm";
import { expect, test } from "vitest";
import { colouredPdf, cornersOf, picture } from "../../../test/support/pictures.ts";
import { pictureOf, UnreadableFile } from "./index.ts";

async function seen(bytes, page = 1) {
  const shown = await pictureOf(bytes, page);
  return { ...shown, corners: cornersOf(shown.bytes) };
}

/** A JPEG as a phone saves it when held upright: stored on its side, with an EXIF orientation of 6. */
function onItsSide(size) {
  const stored = picture({ ...size, format: "JPEG", change: (image) => image.rotate(-90) });
  const exif = "ffe10022 457869660000 4d4d002a00000008 0001 011200030000000100060000 00000000".replaceAll(" ", "");
  return Buffer.concat([stored.subarray(0, 2), Buffer.from(exif, "hex"), stored.subarray(2)]);
}

function frames(format, ...files) {
  return MagickImageCollection.use((all) => {
    for (const file of files) all.push(MagickImage.create(file));
    return all.write(format, (data) => Buffer.from(data));
  });
}

test.each(["PNG", "JPEG"])("a small, plain %s is shown byte for byte", async (format) => {
  const bytes = picture({ format });
  expect(await seen(bytes)).toMatchObject({ bytes, mediaType: `image/${format.toLowerCase()}`, width: 64, height: 48 });
});

test.each([
  ...["GIF", "WEBP", "TIFF", "BMP", "AVIF", "JXL", "PNG48"].map((format) => [format, { format }]),
  ["CMYK", { format: "JPEG", change: (image) => Object.assign(image, { colorSpace: ColorSpace.CMYK }) }],
])("%s becomes a PNG or a JPEG that looks the same", async (_, options) => {
  const bytes = picture(options);
  const shown = await seen(bytes);
  expect(shown).toMatchObject({ width: 64, height: 48, corners: ["red", "blue"] });
  expect(Buffer.from(shown.bytes).toString("latin1", 0, 4)).toMatch(/^.PNG|^\xff\xd8/);
  expect(bytes.equals(shown.bytes)).toBe(false);
});

test("a photo is turned upright, shrunk and rid of its EXIF, to the same bytes each time", async () => {
  const photo = onItsSide({ width: 1500, height: 2000 });
  const shown = await seen(photo);
  expect(shown).toMatchObject({ width: 1176, height: 1568, original: { width: 1500, height: 2000 } });
  expect(shown.corners).toEqual(["red", "blue"]);
  expect(Buffer.from(shown.bytes).includes("Exif")).toBe(false);
  expect(Buffer.compare((await seen(photo)).bytes, shown.bytes)).toBe(0);
  expect(await seen(onItsSide())).toMatchObject({ width: 64, height: 48, corners: ["red", "blue"] });
});

test("what is transparent becomes white, a thin image keeps a row, and a heavy PNG becomes a JPEG", async () => {
  const clear = await seen(picture({ color: "#00000000" }));
  expect(clear.corners).toEqual(["red", "white"]);
  expect(Buffer.from(clear.bytes).toString("latin1")).not.toMatch(/tIME|date:/);
  expect(await seen(picture({ width: 9000, height: 2 }))).toMatchObject({ width: 1568, height: 1 });
  const noise = (image) => image.read(Buffer.concat([Buffer.from("P6 700 700 255\n"), randomBytes(700 * 700 * 3)]));
  expect(await seen(picture({ change: noise }))).toMatchObject({ mediaType: "image/jpeg", width: 700 });
});

test("a PDF and a TIFF have pages, and an animation shows its first frame", async () => {
  const [first, second] = [picture(), picture({ color: "lime" })];
  expect(await seen(frames("TIFF", first, second), 2)).toMatchObject({ pages: 2, corners: ["red", "green"] });
  expect(await seen(frames("GIF", first, second))).toMatchObject({ pages: 1, corners: ["red", "blue"] });
  const page = await seen(colouredPdf("red", "green"), 2);
  expect(page).toMatchObject({ pages: 2, width: 1176, height: 1568, corners: ["green", "green"] });
});

test("a JPEG that ends early is shown, and said to be damaged", async () => {
  const whole = picture({ format: "JPEG", width: 800, height: 800 });
  expect(await seen(whole.subarray(0, whole.length / 2))).toMatchObject({ width: 800, isDamaged: true });
});

test("what cannot be shown is refused with its cause", async () => {
  const vast = picture({ format: "JPEG" });
  vast.writeUInt32BE(0x75307530, vast.indexOf("ffc0", 0, "hex") + 5);
  for (const [bytes, page, message] of [
    [picture(), 2, "has no page 2. It has only page 1."],
    [colouredPdf("red", "green"), -1, "has no page -1. Its pages are 1 to 2."],
    [picture().subarray(0, 60), 1, "is damaged"],
    [vast, 1, "has 30000 × 30000 pixels, and the limit is 120 megapixels"],
    [Buffer.from("<svg/>"), 1, "is not a PDF, or an image"],
  ]) {
    const error = await pictureOf(bytes, page).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UnreadableFile);
    expect(error.message).toContain(message);
  }
});
