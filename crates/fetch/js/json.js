// The host's JSON, as Rust reads and writes it. Nothing here throws: an exception that crossed
// wasm would skip its destructors, and a caller's object may have getters that throw.

/** @typedef {Record<string, unknown>} Members */

/** Member names that Rust has sent once, so that it can pass a number from then on. @type {string[]} */
const names = [];

/** @param {number} slot @param {string} name */
export function intern(slot, name) {
  names[slot] = name;
}

/** A revoked proxy throws even here. @param {unknown} value @returns {value is unknown[]} */
function isArray(value) {
  try {
    return Array.isArray(value);
  } catch {
    return false;
  }
}

/** @param {unknown} value @returns {value is Members} */
const isObject = (value) => typeof value === "object" && value !== null && !isArray(value);

/** In the order of Rust's `Kind`. @param {unknown} value */
export function kind(value) {
  const type = typeof value;
  if (type === "string") return 3;
  if (type === "object") return value === null ? 0 : isArray(value) ? 4 : 5;
  return type === "boolean" ? 1 : type === "number" || type === "bigint" ? 2 : 0;
}

/** @param {unknown} value @param {number} slot */
export function field(value, slot) {
  try {
    return isObject(value) ? value[names[slot]] : undefined;
  } catch {
    return undefined;
  }
}

/** @param {unknown} value @param {string} key */
export function entry(value, key) {
  try {
    return isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  } catch {
    return undefined;
  }
}

/** @param {unknown} target @param {number} slot @param {unknown} value */
export function set(target, slot, value) {
  if (isObject(target)) target[names[slot]] = value;
}

/** @param {unknown} target @param {unknown} key @param {unknown} value */
export function insert(target, key, value) {
  if (!isObject(target) || typeof key === "object") return;
  if (key !== "__proto__") target[/** @type {string} */ (key)] = value;
  else Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
}

/** @param {unknown} value */
export function members(value) {
  try {
    return isObject(value) ? { ...value } : {};
  } catch {
    return {};
  }
}

/** @param {unknown} value */
export function keys(value) {
  try {
    return isObject(value) ? Object.keys(value) : [];
  } catch {
    return [];
  }
}
/** @param {unknown} value */
export const count = (value) => (isArray(value) ? value.length : 0);
/** @param {unknown} value @param {number} index */
export const at = (value, index) =>
  index < count(value) ? (/** @type {unknown[]} */ (value)[index] ?? null) : undefined;
/** @param {unknown} value @param {unknown} item */
export const push = (value, item) => void (isArray(value) && value.push(item));
/** @param {unknown} value */
export const toNumber = (value) => (kind(value) === 2 ? Number(value) : NaN);
/** @param {unknown} text @param {string} needle */
export const contains = (text, needle) => typeof text === "string" && text.includes(needle);
/** @param {unknown} pieces @param {number} slot */
export const join = (pieces, slot) =>
  isArray(pieces) ? pieces.filter((piece) => typeof piece === "string").join(names[slot]) : "";

/** @param {unknown} text @param {string} pattern */
export function matches(text, pattern) {
  try {
    return typeof text === "string" ? new RegExp(pattern, "u").test(text) : undefined;
  } catch {
    return undefined;
  }
}

/** @param {unknown} text @param {string} needle @param {string} replacement */
export const replace = (text, needle, replacement) =>
  typeof text === "string" ? text.replaceAll(needle, () => replacement) : "";
export const newArray = () => [];
export const newObject = () => ({});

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
      const holder = /** @type {Members} */ (pending.pop());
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
