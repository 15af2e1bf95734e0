// JSON to and from text, with big integers kept exact. That is done here because the results are
// the host's own objects. Nothing here throws.

// Unrolled, because V8 runs `\d{16}` many times slower.
const SIXTEEN_DIGITS = /\d\d\d\d\d\d\d\d\d\d\d\d\d\d\d\d/;
const LONG_INTEGER = /(?:^|[\s,:[])-?\d{16,}(?![\d.eE])/;
const TOKEN = /\\.|"|-?\d[\d.eE+-]*/g;
const newMark = () => `bigint${Math.random()}:`;

/** Like `JSON.parse`, with integers past 2^53 as bigints. @param {unknown} text */
export function parse(text) {
  if (typeof text !== "string") return undefined;
  try {
    if (!SIXTEEN_DIGITS.test(text) || !LONG_INTEGER.test(text)) return JSON.parse(text);
    const mark = newMark();
    let inString = false;
    const marked = text.replace(TOKEN, (token) => {
      if (token === '"') inString = !inString;
      const isBig = !inString && /^-?[1-9]\d{15,999}$/.test(token) && !Number.isSafeInteger(Number(token));
      return isBig ? `"${mark}${token}"` : token;
    });
    // A reviver would recurse, and so limit how deep a reply may be.
    const root = [JSON.parse(marked)];
    for (const pending = /** @type {object[]} */ ([root]); pending.length > 0;) {
      const holder = /** @type {Record<string, unknown>} */ (pending.pop());
      for (const [key, value] of Object.entries(holder)) {
        if (typeof value === "object" && value) pending.push(value);
        else if (typeof value === "string" && value.startsWith(mark))
          holder[key] = BigInt(value.slice(mark.length));
      }
    }
    return root[0];
  } catch {
    return undefined;
  }
}

/** Like `JSON.stringify`, with bigints as integers. @param {unknown} value */
export function stringify(value) {
  try {
    return JSON.stringify(value);
  } catch {
    try {
      const mark = newMark();
      const marked = JSON.stringify(value, (_, inner) => (typeof inner === "bigint" ? mark + inner : inner));
      return marked.replace(new RegExp(`"${mark}(-?\\d+)"`, "g"), "$1");
    } catch {
      return undefined;
    }
  }
}
