// Runs Rust's tasks as microtasks, and catches what a task that traps throws.

/** @type {(key: number) => void} */
let poll;
/** @param {unknown} error */
let crashed = (error) => console.error(error);

/** @param {typeof poll} poller */
export function onScheduled(poller) {
  poll = poller;
}

/** @param {typeof crashed} listener */
export function onCrash(listener) {
  crashed = listener;
}

/** @param {number} key */
function run(key) {
  try {
    poll(key);
  } catch (error) {
    crashed(error);
  }
}

/** @param {number} key */
export const schedule = (key) => void Promise.resolve(key).then(run);
