/** @file Images as one zip, which is how a sequence is uploaded. Nothing is compressed or copied. */

const MOST_FILES = 0xffff;
const MOST_BYTES = 4e9;
const UTF8_NAMES = 0x800;
const FIRST_DATE = 0x21;

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? 0xedb88320 : 0);
  return value;
});

/** @param {Uint8Array} bytes */
function crc32(bytes) {
  let crc = ~0;
  for (let place = 0; place < bytes.length; place++) {
    crc = (crc >>> 8) ^ CRC_TABLE[(crc ^ bytes[place]) & 255];
  }
  return ~crc;
}

/** @param {...number} values Each as two bytes, little-endian. */
const shorts = (...values) => values.flatMap((value) => [value & 255, (value >>> 8) & 255]);
/** @param {...number} values Each as four. */
const longs = (...values) => values.flatMap((value) => shorts(value, value >>> 16));

/** @param {File[]} files */
export const fitsInZip = (files) =>
  files.length < MOST_FILES && files.reduce((sum, { size }) => sum + size, 0) < MOST_BYTES;

/** @param {File[]} files @param {string} name */
export async function zipOf(files, name) {
  /** @type {BlobPart[][]} */
  const [members, directory] = [[], []];
  let offset = 0;
  for (const file of files) {
    const title = new TextEncoder().encode(file.name);
    const crc = crc32(new Uint8Array(await file.arrayBuffer()));
    const facts = [
      ...shorts(20, UTF8_NAMES, 0, 0, FIRST_DATE),
      ...longs(crc, file.size, file.size),
      ...shorts(title.length, 0),
    ];
    const header = Uint8Array.of(...longs(0x04034b50), ...facts, ...title);
    const entry = [...longs(0x02014b50), ...shorts(20), ...facts, ...shorts(0, 0, 0)];
    members.push(header, file);
    directory.push(Uint8Array.of(...entry, ...longs(0, offset), ...title));
    offset += header.length + file.size;
  }
  const listing = new Blob(directory);
  const counts = shorts(0, 0, files.length, files.length);
  const end = Uint8Array.of(...longs(0x06054b50), ...counts, ...longs(listing.size, offset), 0, 0);
  const lastModified = files.reduce((latest, file) => Math.max(latest, file.lastModified), 0);
  return new File([...members, listing, end], name, { lastModified });
}
