import "./globals.ts";
import {
  AlphaAction,
  ColorSpace,
  FilterType,
  type IMagickImage,
  initializeImageMagick,
  MagickColors,
  MagickGeometry,
  MagickImage,
  MagickImageCollection,
  MagickReadSettings,
  Orientation,
  Percentage,
} from "@imagemagick/magick-wasm";
import wasm from "@imagemagick/magick-wasm/magick.wasm";
import { IMAGE_PIXELS_MAX, PICTURE_BYTES_MAX } from "../../limits.ts";
import type { Picture } from "../../picture.ts";
import { noSuchPage, UnreadableFile } from "../../unreadable.ts";
import type { Rule } from "../layout/page.ts";
import { eraseRules } from "./rules.ts";

declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

const PHOTO_FORMATS = ["JPEG", "HEIC", "AVIF"];
const ENLARGEMENT_MAX = 2;
const SKEW_DEGREES_MAX = 0.3;
const DESKEW_THRESHOLD = 60;
const JPEG_QUALITY = 85;
/** zlib's level 3, with adaptive filtering. */
const PNG_QUALITY = 35;

let started: Promise<void> | undefined;

interface Fit {
  page: number;
  side: number;
}

interface Decoded {
  image: IMagickImage;
  size: { width: number; height: number };
  isLarge: boolean;
  facts: { pages: number; isDamaged: boolean };
}

/** One page of an image file, upright, opaque and with no side over `side` pixels. */
export function fitImage(bytes: Uint8Array, fit: Fit): Promise<Picture> {
  return withImage(bytes, fit, ({ image, size, isLarge, facts }): Picture => {
    if (!isLarge && !facts.isDamaged && isPlain(image, bytes)) {
      return { ...facts, ...size, bytes, mediaType: image.format === "PNG" ? "image/png" : "image/jpeg" };
    }
    const isTurned = image.orientation >= Orientation.LeftTop;
    const original = isTurned ? { width: size.height, height: size.width } : size;
    normalize(image, fit.side);
    return { ...facts, ...encoded(image), width: image.width, height: image.height, ...(isLarge && { original }) };
  });
}

/** The same as grey pixels for OCR: level, with small print enlarged, and without the lines of tables. */
export function greyImage(
  bytes: Uint8Array,
  fit: Fit,
): Promise<Decoded["facts"] & { bytes: Uint8Array; rules: Rule[] }> {
  return withImage(bytes, fit, ({ image, facts }) => {
    normalize(image, fit.side);
    image.colorSpace = ColorSpace.Gray;
    const scale = Math.min(ENLARGEMENT_MAX, fit.side / Math.max(image.width, image.height));
    if (scale > 1.2) image.resize(new MagickGeometry(`${Math.round(scale * 100)}%`), FilterType.Catrom);
    // Turning blurs the print, so a page that is nearly level stays as it is.
    const skew = image.clone((copy) => {
      copy.resize(new MagickGeometry("40%"), FilterType.Box);
      return copy.deskew(new Percentage(DESKEW_THRESHOLD));
    });
    if (Math.abs(skew) > SKEW_DEGREES_MAX) image.rotate(skew);
    const { width, height } = image;
    const pgm = image.write("PGM", (written) => written.slice());
    return { ...facts, bytes: pgm, rules: eraseRules(pgm.subarray(-width * height), width, height) };
  });
}

async function withImage<Result>(
  bytes: Uint8Array,
  { page, side }: Fit,
  use: (one: Decoded) => Result,
): Promise<Result> {
  started ??= initializeImageMagick(new WebAssembly.Module(wasm) as never);
  await started;
  const sizes = pageSizes(bytes);
  const size = sizes[page - 1];
  if (!size) throw noSuchPage(page, sizes.length);
  if (size.width * size.height > IMAGE_PIXELS_MAX) {
    const limit = `the limit is ${IMAGE_PIXELS_MAX / 1e6} megapixels`;
    throw new UnreadableFile(`has ${size.width} × ${size.height} pixels, and ${limit}. Save a smaller copy.`);
  }
  const isLarge = Math.max(size.width, size.height) > side;
  const settings = new MagickReadSettings({ frameIndex: page - 1, frameCount: 1 });
  // A JPEG decodes several times faster at a fraction of its size.
  if (isLarge) settings.setDefine("jpeg:size", `${side}x${side}`);

  const image = MagickImage.create();
  try {
    let isDamaged = false;
    image.onWarning = ({ error }) => {
      isDamaged ||= /premature end|corrupt|unexpected end|not enough/i.test(error.message);
    };
    image.read(bytes, settings);
    return use({ image, size, isLarge, facts: { pages: sizes.length, isDamaged } });
  } finally {
    image.dispose();
  }
}

/** Reads only the headers. The frames of a TIFF are pages, and any other format shows its first frame. */
function pageSizes(bytes: Uint8Array): { width: number; height: number }[] {
  return MagickImageCollection.use((frames) => {
    frames.ping(bytes);
    const pages = frames[0]?.format.startsWith("TIF") ? [...frames] : [...frames].slice(0, 1);
    return pages.map(({ width, height }) => ({ width, height }));
  });
}

/** Whether every provider takes the file as it is. EXIF may turn a photo, and says where the photo was taken. */
const isPlain = (image: IMagickImage, bytes: Uint8Array): boolean =>
  ["PNG", "JPEG"].includes(image.format) &&
  bytes.length <= PICTURE_BYTES_MAX &&
  image.depth <= 8 &&
  image.orientation <= Orientation.TopLeft &&
  image.colorSpace !== ColorSpace.CMYK &&
  image.isOpaque &&
  !image.profileNames.some((name) => name === "exif" || name === "xmp");

function normalize(image: IMagickImage, side: number): void {
  // Some providers put black behind transparent pixels, which hides black text.
  image.backgroundColor = MagickColors.White;
  if (image.colorSpace !== ColorSpace.Gray) image.colorSpace = ColorSpace.sRGB;
  image.alpha(AlphaAction.Remove);
  image.alpha(AlphaAction.Off);
  const scale = side / Math.max(image.width, image.height);
  if (scale < 1) {
    const [width, height] = [image.width, image.height].map((length) => Math.max(1, Math.round(length * scale)));
    image.resize(new MagickGeometry(`${width}x${height}!`), FilterType.Triangle);
  }
  image.autoOrient();
  image.resetPage();
  image.strip();
  image.depth = 8;
}

/** PNG keeps text sharp, and JPEG keeps a photo or a scan small. */
function encoded(image: IMagickImage): Pick<Picture, "bytes" | "mediaType"> {
  if (!PHOTO_FORMATS.includes(image.format)) {
    image.quality = PNG_QUALITY;
    const bytes = image.write("PNG", (png) => png.slice());
    if (bytes.length <= PICTURE_BYTES_MAX) return { bytes, mediaType: "image/png" };
  }
  image.quality = JPEG_QUALITY;
  return { bytes: image.write("JPEG", (jpeg) => jpeg.slice()), mediaType: "image/jpeg" };
}
