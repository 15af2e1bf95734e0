// A clock inside workerd that tests can move. It leaves the globals alone until it is first used.
const timers = new Map();
let skipped;

function install() {
  const { setTimeout: start, clearTimeout: clear } = globalThis;
  const now = Date.now;
  skipped = 0;
  Date.now = () => now() + skipped;
  globalThis.clearTimeout = (id) => {
    timers.delete(id);
    clear(id);
  };
  globalThis.setTimeout = (callback, ms, ...args) => {
    const fire = () => {
      clearTimeout(id);
      callback(...args);
    };
    const id = start(fire, ms);
    timers.set(id, { due: Date.now() + ms, fire });
    return id;
  };
}

/** Moves the time on, and fires the timers that were set since the first call and are then due. */
export function advance(ms) {
  if (skipped === undefined) install();
  skipped += ms;
  for (const { due, fire } of timers.values()) if (due <= Date.now()) fire();
}
