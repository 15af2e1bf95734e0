/**
 * The settings with which Trunk passes the local server's routes on to it.
 * @param {string} server The local server's URL.
 */
export function trunkProxies(server) {
  const backend = `http://127.0.0.1:${new URL(server).port}`;
  const proxy = (/** @type {string} */ path) =>
    `\n[[proxy]]\nbackend = "${backend}${path}"\nno_redirect = true\nno_system_proxy = true\n`;
  return ["/relay", "/config.json"].map(proxy).join("");
}
