/**
 * @file A mask as a PNG, written without a canvas.
 *
 * Browsers may change a canvas's colours: for the screen's profile, or against fingerprinting.
 */

/** @import { Mask, Size } from "./mask.js" */

const SIGNATURE = Uint8Array.of(137, 80, 78, 71, 13, 10, 26, 10);
const GREY = 0;
const WHITE = 255;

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

/**
 * White on black, over the whole frame.
 * @param {Mask} mask @param {Size} size
 */
export async function maskPng({ top, rows }, { width, height }) {
  const header = new DataView(new ArrayBuffer(13));
  header.setUint32(0, width);
  header.setUint32(4, height);
  header.setUint8(8, 8);
  header.setUint8(9, GREY);
  const lines = new Uint8Array((width + 1) * height);
  rows.forEach((row, y) => {
    const origin = (top + y) * (width + 1) + 1;
    for (let at = 0; at < row.length; at += 2) {
      lines.fill(WHITE, origin + row[at], origin + row[at + 1]);
    }
  });
  const deflated = new Blob([lines]).stream().pipeThrough(new CompressionStream("deflate"));
  const chunks = [
    chunk("IHDR", header.buffer),
    chunk("IDAT", await new Response(deflated).arrayBuffer()),
    chunk("IEND", new ArrayBuffer(0)),
  ];
  return new Blob([SIGNATURE, ...chunks], { type: "image/png" });
}
