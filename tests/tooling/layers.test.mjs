import assert from "node:assert/strict";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { project, root } from "../support/installed.mjs";

const CASES = [
  [{ "state/a.rs": "use crate::ui::{self, Tone};" }, /state may not import/],
  [{ "platform/a.rs": "fn a() { crate::state::b::c() }" }, /platform may not import/],
  [{ "screens/a/b.rs": "use super::super::{c::d, shared};" }, /screens::c::d, but a screen may import only/],
  [
    { "screens/a.rs": "use crate::platform::storage::{drafts::Draft, records};" },
    /storage::records, but stored/,
  ],
  [{ "state/a.rs": "fn a() { view! { <p /> } }" }, /draws/],
  [{ "state/a.rs": "use super::b::B;", "state/b/mod.rs": "use crate::state::a;" }, /import each other/],
  [{ "helpers.rs": "" }, /none of the layers/],
];

for (const [files, complaint] of CASES) {
  test(`the check of the app's layers finds ${complaint}`, async () => {
    const { folder, write, run } = await project();
    for (const [name, code] of Object.entries(files)) {
      await mkdir(dirname(join(folder, name)), { recursive: true });
      await write(name, code);
    }
    await assert.rejects(run("node", [join(root, "scripts/check-layers.mjs"), folder]), complaint);
  });
}
