// Checks that the app's imports run one way, as docs/architecture.md draws them.
import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";

/** @type {Record<string, string[]>} */
const MAY_IMPORT = {
  screens: ["state", "ui", "platform"],
  state: ["platform"],
  ui: ["platform"],
  platform: [],
};
/** All that a screen or a widget may take from storage. Every other stored fact is read through `state`. */
const STORAGE_FOR_VIEWS = /^platform::storage::(drafts|settings::Keep|first_failure)\b/;

/**
 * `a::{b, c::{d, e}}` as the three paths that it stands for.
 * @param {string} tree
 * @returns {string[]}
 */
function expand(tree) {
  const group = /\{([^{}]*)\}/.exec(tree);
  if (!group) return [tree];
  const [before, after] = [tree.slice(0, group.index), tree.slice(group.index + group[0].length)];
  const members = group[1].split(",").filter(Boolean);
  return [...new Set(members.flatMap((member) => expand(before + member + after)))];
}

/**
 * Each path within the crate that a file names, from the crate's root.
 * @param {string[]} module
 * @param {string} code
 */
function importsOf(module, code) {
  const trees = Array.from(code.matchAll(/\buse ((?:crate|super)::[^;]+);/g), ([, tree]) => tree);
  const inline = code.replace(/\buse [^;]+;/g, "").match(/\b(?:crate|super)(?:::\w+)+/g) ?? [];
  return [...trees, ...inline]
    .flatMap((tree) => expand(tree.replace(/ as \w+|\s/g, "")))
    .map((path) => {
      const parts = path.split("::").filter((part) => part !== "self");
      const ups = parts.filter((part) => part === "super").length;
      return parts[0] === "crate" ? parts.slice(1) : [...module.slice(0, -ups), ...parts.slice(ups)];
    });
}

/**
 * @param {string[]} module
 * @param {string[]} target
 */
function faultOf([layer, part], target) {
  if (target[0] !== layer && !MAY_IMPORT[layer].includes(target[0])) return `${layer} may not import it`;
  if (layer === "screens" && target[0] === layer && part && ![part, "shared"].includes(target[1]))
    return "a screen may import only its own area and screens/shared";
  const path = target.join("::");
  const isView = layer === "screens" || layer === "ui";
  if (isView && path.startsWith("platform::storage") && !STORAGE_FOR_VIEWS.test(path))
    return "stored facts are read through state";
  return undefined;
}

/**
 * A way from `start` back to itself, if there is one.
 * @param {Map<string, Set<string>>} edges
 * @param {string[]} way
 * @returns {string[] | undefined}
 */
function circleFrom(edges, way) {
  for (const next of edges.get(way[way.length - 1]) ?? []) {
    const circle =
      next === way[0] ? [...way, next] : !way.includes(next) && circleFrom(edges, [...way, next]);
    if (circle) return circle;
  }
  return undefined;
}

/** @param {string} folder */
function faultsIn(folder) {
  const faults = [];
  /** Between the modules of one layer. @type {Map<string, Set<string>>} */
  const edges = new Map();
  for (const file of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (!file.endsWith(".rs") || file === "main.rs") continue;
    const module = file.replace(/([\\/]mod)?\.rs$/, "").split(sep);
    if (!(module[0] in MAY_IMPORT)) {
      faults.push(`${file} is in none of the layers`);
      continue;
    }
    const [source] = readFileSync(join(folder, file), "utf8").split("#[cfg(test)]");
    const code = source.replace(/^\s*\/\/.*/gm, "");
    if (["state", "platform"].includes(module[0]) && code.includes("view!")) faults.push(`${file} draws`);
    for (const target of importsOf(module, code)) {
      const fault = faultOf(module, target);
      if (fault) faults.push(`${file} imports ${target.join("::")}, but ${fault}`);
      const [from, to] = [module, target].map((path) => path.slice(0, 2).join("::"));
      if (from !== to && target[0] === module[0]) edges.set(from, (edges.get(from) ?? new Set()).add(to));
    }
  }
  const circles = [...edges.keys()].map((start) => circleFrom(edges, [start])).filter(Boolean);
  return [...faults, ...circles.map((circle) => `modules import each other: ${circle?.join(" → ")}`)];
}

const faults = faultsIn(process.argv[2]);
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
