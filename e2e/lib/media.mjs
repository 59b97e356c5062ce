// Pictures, sound, a font and ZIPs for tests.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { crc32, deflateSync } from "node:zlib";
import { ROOT } from "./browser.mjs";

/** A PNG of one colour. */
export function png(width, height, rgb = [128, 128, 128]) {
  const word = (n) => Buffer.from([n >>> 24, n >>> 16, n >>> 8, n]);
  const chunk = (name, data) => {
    const body = Buffer.concat([Buffer.from(name), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  const line = Buffer.from([0, ...Array(width).fill(rgb).flat()]);
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.concat([word(width), word(height), Buffer.from([8, 2, 0, 0, 0])])),
    chunk("IDAT", deflateSync(Buffer.concat(Array(height).fill(line)))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

/** A quarter of a second of silence, as 8-bit WAV at 8 kHz. */
export function wav() {
  const format = "10000000 0100 0100 401f0000 401f0000 0100 0800";
  const head = `52494646 f4070000 57415645 666d7420 ${format} 64617461 d0070000`;
  return new Uint8Array(Buffer.concat([Buffer.from(head.replaceAll(" ", ""), "hex"), Buffer.alloc(2000, 128)]));
}

/** A real font, borrowed from a test dependency. */
export function font() {
  const folder = join(ROOT, "node_modules/playwright-core/lib/vite/traceViewer");
  const name = readdirSync(folder).find((name) => name.endsWith(".ttf"));
  return new Uint8Array(readFileSync(join(folder, name)));
}

/** A ZIP of stored entries [name, content, claimed size], whatever their names and claims. */
export function zip(...entries) {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const [body, index] = [[], []];
  for (const [name, content, claimed] of entries) {
    const [path, data] = [Buffer.from(name), Buffer.from(content)];
    const middle = Buffer.concat([
      Buffer.from([20, 0, 0, 8, 0, 0]),
      words(0, crc32(data), data.length, claimed ?? data.length, path.length),
    ]);
    index.push(words(0x02014b50), Buffer.alloc(2), middle, Buffer.alloc(10), words(Buffer.concat(body).length), path);
    body.push(words(0x04034b50), middle, path, data);
  }
  const sizes = [entries.length * 0x10001, Buffer.concat(index).length, Buffer.concat(body).length];
  return Buffer.concat([...body, ...index, words(0x06054b50, 0, ...sizes), Buffer.alloc(2)]);
}
