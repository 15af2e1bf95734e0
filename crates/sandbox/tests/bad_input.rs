//! The sandbox runs inside users' tests, where a panic would take every later test with it.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

use endue_sandbox::{OffsetUnit, Options, Sandbox};
use fastrand::Rng;
use serde_json::{Map, Value, json};

const NOW: u64 = 1_767_225_600_000;

fn post(sandbox: &mut Sandbox, url: &str, authorization: &str, body: String) -> http::Response<String> {
    let request = http::Request::post(url)
        .header("authorization", authorization)
        .header("content-type", "application/json")
        .header("accept", "application/json, text/event-stream");
    sandbox.handle(&request.body(body).unwrap(), NOW).response.unwrap()
}

fn rpc(sandbox: &mut Sandbox, url: &str, token: &str, method: &str, params: Value) -> String {
    let message = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
    post(sandbox, url, &format!("Bearer {token}"), message.to_string()).into_body()
}

fn sign_in(sandbox: &mut Sandbox) -> String {
    use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
    use ed25519_dalek::{Signer, SigningKey};
    use endue_sandbox::{DEMO_DID, DEMO_KEY_ID};
    use sha2::{Digest, Sha256};

    let url = "https://endue.example/api/v1/agent-registry/anp/auth";
    let challenge = post(sandbox, url, "", String::new());
    let nonce = challenge.headers()["www-authenticate"].to_str().unwrap().split('"').nth(1).unwrap();
    let time = "2026-01-01T00:00:00Z";
    let signed =
        json!({ "did": DEMO_DID, "nonce": nonce, "timestamp": time, "verification_method": DEMO_KEY_ID });
    let key = SigningKey::from_bytes(&std::array::from_fn(|index| index as u8));
    let signature = BASE64_URL_SAFE_NO_PAD.encode(key.sign(&Sha256::digest(signed.to_string())).to_bytes());
    let fields: String =
        signed.as_object().unwrap().iter().map(|(name, value)| format!("{name}={value}, ")).collect();
    let reply = post(sandbox, url, &format!("DIDWba {fields}signature=\"{signature}\""), String::new());
    serde_json::from_str::<Value>(reply.body()).unwrap()["token"].as_str().unwrap().into()
}

/// Mostly a value that gets past the schema, since the faults worth finding lie behind it.
fn value_for(rng: &mut Rng, name: &str, schema: &Value) -> Value {
    let real = match name {
        "agent_id" => "ag_01K5ANDB0X0000000000000001",
        "output_id" => "out_01K5ANDB0X0000000000000005",
        "space_id" => "spc_launch",
        "room_id" => "room_general",
        "invite_id" => "sxin_garden",
        "handle" => "launch-notes",
        "post" => "welcome",
        "slug" => "trip-planner",
        "projectId" => "prj_northside_1",
        "reason" => "spam",
        "cursor" => "cur_18446744073709551615",
        _ => "/a.txt",
    };
    let odd = [
        "",
        "/",
        "//",
        "😀",
        "\u{0}",
        "\u{FDD0}",
        "a b refund",
        "9999-12-31T23:59:59Z",
        "0000-01-01T00:00:00Z",
    ];
    let numbers =
        [json!(0), json!(1), json!(50), json!(40_000), json!(2.0), json!(u64::MAX), json!(1e300), json!(-1)];
    match schema["type"].as_str() {
        _ if rng.u8(..20) == 0 => json!([null]),
        Some("integer") => rng.choice(numbers).unwrap(),
        Some("boolean") => json!(rng.bool()),
        Some("object") => json!({ "signatures": [{ "protected": rng.choice(odd) }, 1e300] }),
        _ if rng.bool() => json!(real),
        _ => json!(rng.choice(odd)),
    }
}

#[test]
fn every_tool_answers_odd_arguments() {
    let mut rng = Rng::with_seed(1);
    let mut sandbox = Sandbox::new(Options { rate_limits: false, ..Options::default() }, NOW);
    let tokens = ["sbx_oauth_demo".into(), sign_in(&mut sandbox)];
    let mut successes = 0;

    for url in ["https://endue.example/mcp", "https://exayard.example/mcp"] {
        let listed: Value =
            serde_json::from_str(&rpc(&mut sandbox, url, &tokens[0], "tools/list", json!({}))).unwrap();
        for tool in listed["result"]["tools"].as_array().unwrap() {
            for _ in 0..150 {
                let schema = &tool["inputSchema"];
                let mut arguments = Map::new();
                for (name, field) in schema["properties"].as_object().unwrap() {
                    if rng.bool()
                        || schema["required"].as_array().is_some_and(|all| all.contains(&json!(name)))
                    {
                        arguments.insert(name.clone(), value_for(&mut rng, name, field));
                    }
                }
                sandbox.options.offset_unit =
                    rng.choice([OffsetUnit::Utf16, OffsetUnit::CodePoints, OffsetUnit::Bytes]).unwrap();
                let params = json!({ "name": tool["name"], "arguments": arguments });
                let reply = rpc(&mut sandbox, url, rng.choice(&tokens).unwrap(), "tools/call", params);
                assert!(reply.starts_with('{'), "{reply}");
                successes += usize::from(reply.contains("structuredContent"));
            }
        }
    }
    assert!(successes > 500, "only {successes} calls got past the checks");
}
