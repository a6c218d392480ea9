/**
 * @file PNGs of one byte a pixel, read and written without a canvas.
 *
 * A canvas gives colours where we need palette indices, and browsers may change those colours:
 * for the screen's profile, or on purpose against fingerprinting.
 */

/** @typedef {{width: number, height: number, values: Uint8Array}} Raster Row by row. */

const SIGNATURE = Uint8Array.of(137, 80, 78, 71, 13, 10, 26, 10);
const GREY = 0;
const INDEXED = 3;

/** @param {BlobPart[]} parts @param {CompressionStream | DecompressionStream} codec */
const through = (parts, codec) =>
  new Response(new Blob(parts).stream().pipeThrough(codec)).arrayBuffer();

/** @typedef {(left: number, up: number, corner: number) => number} Predictor */

/** @type {Predictor} */
function paeth(left, up, corner) {
  const toLeft = Math.abs(up - corner);
  const toUp = Math.abs(left - corner);
  const toCorner = Math.abs(left + up - 2 * corner);
  if (toLeft <= toUp && toLeft <= toCorner) return left;
  return toUp <= toCorner ? up : corner;
}

/**
 * By filter type, as in section 9 of the PNG specification.
 * @type {(Predictor | null)[]}
 */
const PREDICTORS = [null, (left) => left, (_, up) => up, (left, up) => (left + up) >> 1, paeth];

/** @param {ArrayBuffer} bytes @returns {Promise<Raster>} Its palette indices. */
export async function readIndexedPng(bytes) {
  const view = new DataView(bytes);
  const [width, height] = [view.getUint32(16), view.getUint32(20)];
  const [depth, kind, , , interlaced] = new Uint8Array(bytes, 24, 5);
  if (depth !== 8 || kind !== INDEXED || interlaced) throw new Error("not an 8-bit indexed PNG");

  const parts = [];
  for (let at = SIGNATURE.length; at < bytes.byteLength; at += view.getUint32(at) + 12) {
    const type = String.fromCharCode(...new Uint8Array(bytes, at + 4, 4));
    if (type === "IDAT") parts.push(new Uint8Array(bytes, at + 8, view.getUint32(at)));
  }
  const lines = new Uint8Array(await through(parts, new DecompressionStream("deflate")));

  const values = new Uint8Array(width * height);
  let above = new Uint8Array(width);
  for (let y = 0; y < height; y++) {
    const start = y * (width + 1);
    const row = values.subarray(y * width, (y + 1) * width);
    row.set(lines.subarray(start + 1, start + 1 + width));
    const predict = PREDICTORS[lines[start]];
    if (predict) {
      row[0] += predict(0, above[0], 0);
      for (let x = 1; x < width; x++) row[x] += predict(row[x - 1], above[x], above[x - 1]);
    }
    above = row;
  }
  return { width, height, values };
}

/** @param {Uint8Array} bytes */
function crc32(bytes) {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

/** @param {string} type @param {ArrayBuffer} data */
function chunk(type, data) {
  const bytes = new Uint8Array(data.byteLength + 12);
  const view = new DataView(bytes.buffer);
  view.setUint32(0, data.byteLength);
  bytes.set(new TextEncoder().encode(type), 4);
  bytes.set(new Uint8Array(data), 8);
  view.setInt32(bytes.length - 4, crc32(bytes.subarray(4, -4)));
  return bytes;
}

/** @param {Raster} raster */
export async function writeGreyPng({ width, height, values }) {
  const header = new DataView(new ArrayBuffer(13));
  header.setUint32(0, width);
  header.setUint32(4, height);
  header.setUint8(8, 8);
  header.setUint8(9, GREY);
  const lines = new Uint8Array((width + 1) * height);
  for (let y = 0; y < height; y++) {
    lines.set(values.subarray(y * width, (y + 1) * width), y * (width + 1) + 1);
  }
  const chunks = [
    chunk("IHDR", header.buffer),
    chunk("IDAT", await through([lines], new CompressionStream("deflate"))),
    chunk("IEND", new ArrayBuffer(0)),
  ];
  return new Blob([SIGNATURE, ...chunks], { type: "image/png" });
}
