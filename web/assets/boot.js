// Starts the app. Trunk puts the hashed names of its two files on this script's element.
const { glue = "", wasm } = /** @type {HTMLElement} */ (document.querySelector("script[data-wasm]")).dataset;
const status = /** @type {HTMLElement} */ (document.getElementById("boot"));

try {
  const { default: start } = await import(glue);
  await start({ module_or_path: wasm });
  status.remove();
} catch (error) {
  status.textContent = `endue-client could not start (${error}). Reload the page to try again.`;
}

export {};
