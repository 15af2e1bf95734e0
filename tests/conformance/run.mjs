// Runs each scenario singly, because the suite's own mode ignores the client's exit code and passes
// a client that does nothing. Arguments keep only the scenarios whose names contain one of them.
import { execFile } from "node:child_process";
import { globSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const auth = (names) => names.split(/\s+/).map((name) => `auth/${name}`);
const EVERY_ERA = [
  "tools_call",
  ...auth(`metadata-default metadata-var1 metadata-var2 metadata-var3 basic-cimd pre-registration
    scope-from-www-authenticate scope-from-scopes-supported scope-omitted-when-undefined scope-step-up
    scope-retry-limit token-endpoint-auth-basic token-endpoint-auth-post token-endpoint-auth-none`),
];
const REFUSALS = auth(`resource-mismatch metadata-issuer-mismatch iss-supported-missing iss-wrong-issuer
  iss-unexpected iss-normalized`);
const SCENARIOS = {
  "2025-03-26": auth("2025-03-26-oauth-metadata-backcompat 2025-03-26-oauth-endpoint-fallback"),
  "2025-11-25": ["initialize", "elicitation-sep1034-client-defaults", "sse-retry", ...EVERY_ERA],
  "2026-07-28": [
    "request-metadata",
    "http-standard-headers",
    "http-custom-headers",
    "http-invalid-tool-headers",
    "sep-2322-client-request-state",
    "json-schema-ref-no-deref",
    ...EVERY_ERA,
    ...auth(`offline-access-scope offline-access-not-supported authorization-server-migration iss-supported
      iss-not-advertised`),
    ...REFUSALS,
  ],
  extension: auth("client-credentials-basic"),
};
const MUST_FAIL = [...REFUSALS, "auth/scope-retry-limit"];

/** The reasons why a scenario did not pass. */
async function faultsOf(scenario, revision) {
  const folder = mkdtempSync(join(tmpdir(), "conformance-"));
  const driver = `node "${join(import.meta.dirname, "driver.mjs")}"`;
  const flags = ["--command", driver, "--scenario", scenario, "--output-dir", folder];
  if (revision !== "extension") flags.push("--spec-version", revision);
  const suiteFailed = await new Promise((resolve) => execFile("conformance", ["client", ...flags], resolve));
  const read = (name) => globSync(join(folder, "**", name)).map((path) => readFileSync(path, "utf8"))[0];
  const checks = JSON.parse(read("checks.json") ?? "[]");
  const stderr = read("stderr.txt") ?? "";
  rmSync(folder, { recursive: true });

  const faults = checks
    .filter((check) => ["FAILURE", "WARNING"].includes(check.status))
    .map((check) => `${check.status} ${check.id}: ${check.errorMessage ?? check.description}`);
  if (!checks.some((check) => check.status === "SUCCESS")) faults.push("no check passed");
  if (MUST_FAIL.includes(scenario)) {
    if (!stderr.includes("McpError")) faults.push("the client did not refuse");
  } else if (suiteFailed || stderr) faults.push(`the client failed: ${stderr.slice(-600)}`);
  return faults;
}

const wanted = process.argv.slice(2);
const counts = { passed: 0, failed: 0 };
for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
  for (const scenario of scenarios) {
    if (wanted.length > 0 && !wanted.some((part) => scenario.includes(part))) continue;
    const faults = await faultsOf(scenario, revision);
    counts[faults.length > 0 ? "failed" : "passed"]++;
    console.log(
      [`${faults.length > 0 ? "FAIL" : "ok  "} ${revision} ${scenario}`, ...faults].join("\n       "),
    );
  }
}
console.log(`${counts.passed} passed, ${counts.failed} failed`);
process.exitCode = counts.failed > 0 || counts.passed === 0 ? 1 : 0;
