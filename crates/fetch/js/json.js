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
