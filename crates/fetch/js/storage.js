// A caller's storage as the three functions that Rust calls.

/**
 * @typedef {object} WebStorage
 * @property {(key: string) => unknown} getItem
 * @property {(key: string, value: string) => unknown} setItem
 * @property {(key: string) => unknown} removeItem
 */

/** @param {WebStorage} storage */
export const adapt = (storage) => ({
  /** @param {string} key */
  getItem: (key) => storage.getItem(key),
  /** @param {string} key @param {string | null} value */
  setItem: (key, value) => (value === null ? storage.removeItem(key) : storage.setItem(key, value)),
  /** Returns at once, so that a wait for the lock can be given up. @param {string} key */
  lock(key) {
    const locks = globalThis.navigator?.locks;
    /** @type {(value?: unknown) => void} */
    let release = () => {};
    const released = new Promise((resolve) => (release = resolve));
    const acquired = new Promise((resolve) => {
      if (!locks) return resolve(false);
      const hold = () => (resolve(true), released);
      return void locks.request(key, hold).catch(() => resolve(false));
    });
    return { acquired: () => acquired, release };
  },
});
