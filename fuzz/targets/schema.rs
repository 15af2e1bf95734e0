//! A server's schema and a value, as the JSON list `[schema, value]`.
#![no_main]

use endue_core::schema::{check, typescript};
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok((schema, value)) = serde_json::from_slice::<(Value, Value)>(input) else { return };
    assert!(check(&schema, &value).len() <= 20);
    let types = typescript::catalog(&json!([{ "name": "t", "inputSchema": schema }]));
    assert!(types.len() < 50_000_000, "a small schema grew into {} bytes of types", types.len());
});
