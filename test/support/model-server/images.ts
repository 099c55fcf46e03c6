const BASE64 = /^[A-Za-z0-9+/]+={0,2}$/;

/** An image as the stand-in reads it. Its size comes from its bytes, which must be of the type that it claims. */
export function imageOf(mediaType, base64 = "") {
  if (!BASE64.test(base64) || base64.length % 4) throw new Error("An image's data is not base64.");
  const bytes = Buffer.from(base64, "base64");
  const size = { "image/png": sizeOfPng, "image/jpeg": sizeOfJpeg }[mediaType]?.(bytes);
  if (!size) throw new Error(`An image is not of its media type, ${mediaType}.`);
  return { mediaType, bytes, ...size };
}

export const imageAt = (url) => imageOf(...(url.match(/^data:([^;]+);base64,(.*)$/)?.slice(1) ?? []));

/** The parts of one type in a message's content, which is a string or a list. */
export const partsOf = (content, type) => (Array.isArray(content) ? content.filter((part) => part.type === type) : []);

const sizeOfPng = (bytes) =>
  bytes.toString("latin1", 1, 4) === "PNG" && { width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) };

function sizeOfJpeg(bytes) {
  if (bytes.readUInt16BE(0) !== 0xffd8) return undefined;
  let at = 2;
  while (![0xffc0, 0xffc1, 0xffc2].includes(bytes.readUInt16BE(at))) at += 2 + bytes.readUInt16BE(at + 2);
  return { width: bytes.readUInt16BE(at + 7), height: bytes.readUInt16BE(at + 5) };
}

export const base64Length = ({ bytes }) => 4 * Math.ceil(bytes.length / 3);

/** The strictest limits of the providers that speak each API. */
export function brokenImageRule(images) {
  if (images.length > 50) return "there are more than 50 images";
  if (images.some((image) => base64Length(image) > 5 * 2 ** 20)) return "an image is larger than 5 MB";
  if (images.reduce((sum, image) => sum + base64Length(image), 0) > 20e6) return "the request is larger than 20 MB";
  const sideMax = images.length > 20 ? 2000 : 8000;
  if (images.some(({ width, height }) => Math.max(width, height) > sideMax))
    return `an image is over ${sideMax} pixels`;
}

export const squares = ({ width, height }, side) => Math.ceil(width / side) * Math.ceil(height / side);
