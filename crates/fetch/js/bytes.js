// The host's byte buffers. Nothing here throws.

const decoder = new TextDecoder();

/** Decoding once is several times quicker than decoding piece by piece. @param {Uint8Array[]} parts */
export function decode(parts) {
  if (parts.length === 1) return decoder.decode(parts[0]);
  const whole = new Uint8Array(parts.reduce((total, part) => total + part.length, 0));
  parts.reduce((offset, part) => (whole.set(part, offset), offset + part.length), 0);
  return decoder.decode(whole);
}

/** @param {Uint8Array} bytes */
export const size = (bytes) => bytes.length;
/** @param {Uint8Array} bytes @param {number} start @param {number} end */
export const slice = (bytes, start, end) => bytes.subarray(start, end);
/** @param {Uint8Array} inWasm */
export const copyOut = (inWasm) => inWasm.slice();
/** @param {Uint8Array} bytes */
export const copyIn = (bytes) => bytes;
/** @param {Uint8Array} bytes */
export const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** @param {string} text */
export function fromBase64(text) {
  try {
    const binary = atob(text);
    return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  } catch {
    return undefined;
  }
}
