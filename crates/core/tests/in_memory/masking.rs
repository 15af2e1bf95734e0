//! Secrets in documents, errors, traces and URLs.

use std::cell::RefCell;
use std::error::Error as _;
use std::rc::Rc;

use endue_core::endue::Endue;
use endue_core::mcp::{Trace, TraceEvent};
use endue_core::{Auth, CallOptions, Config, MASK, Masker, WebUrl, error};
use endue_sandbox::Options;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::world::{URL, run};

const KEY: &str = "sk_live_0123456789abcdef";

fn masker(secret: &str) -> Masker<Value> {
    Masker::default().with(secret)
}

#[test]
fn a_secret_is_masked_in_strings_names_and_numbers() {
    let document = json!({ "12345678": [12345678, 912345678, 1234567, "pin 12345678", null, true] });
    let expected = json!({ MASK: [MASK, "9[redacted]", 1234567, "pin [redacted]", null, true] });
    assert_eq!(masker("12345678").json(&document), expected);
}

#[test]
fn a_secret_that_looks_like_syntax_leaves_the_syntax_alone() {
    let document = json!({ "a": "b", "c": [true, null] });
    for secret in [r#""a":"b","#, "true,null"] {
        assert_eq!(masker(secret).json(&document), document);
    }
}

#[test]
fn a_short_value_is_no_secret_and_a_header_s_scheme_is_no_part_of_one() {
    let masker = masker("eu").with_header("Basic dXNlcjpwYXNz");
    assert_eq!(masker.text("Basic dXNlcjpwYXNz in eu"), "Basic [redacted] in eu");
}

#[test]
fn text_keeps_its_layout_unless_it_is_json_that_holds_a_secret() {
    let cases = [
        ("{ \"a\": 1 }", "{ \"a\": 1 }"),
        (r#"{ "a": "\u0073ecret-1" }"#, r#"{"a":"[redacted]"}"#),
        (r#"{ "a": "secret-1", "a": 2 }"#, r#"{"a":2}"#),
        ("{ a: secret-1", "{ a: [redacted]"),
    ];
    for (text, expected) in cases {
        assert_eq!(masker("secret-1").json_or_text(text), expected);
    }
}

#[test]
fn a_secret_too_deep_to_walk_to_is_masked_with_its_surroundings() {
    let deep = (0..300).fold(json!(KEY), |inner, _| json!([inner]));
    let masked = masker(KEY).json(&json!({ "near": 1, "deep": deep }));
    assert!(masked["near"] == 1 && !masked.to_string().contains(KEY));
}

#[test]
fn an_error_keeps_its_source_unless_that_shows_a_secret() {
    let caused_by =
        |cause: &str| masker(KEY).error(error!(Network, "No {KEY}.").caused_by(error!(Network, "{cause}")));
    assert_eq!(caused_by("reset").message, "No [redacted].");
    assert_eq!(caused_by("reset").source().unwrap().to_string(), "reset");
    assert!(caused_by(KEY).source().is_none());
}

#[test]
fn a_key_that_the_server_quotes_reaches_neither_the_error_nor_the_trace() {
    run(Options::default(), async |world| {
        let traces = Rc::new(RefCell::new(Vec::<Trace<Value>>::new()));
        let log = traces.clone();
        let config = Config {
            auth: Auth::api_key(KEY).unwrap(),
            on_trace: Some(Rc::new(move |trace| log.borrow_mut().push(trace))),
            ..Config::new(&format!("{URL}?token=query-secret"))
        };
        let endue = Endue::connect(world.clone(), config).await.unwrap();
        world.inject(json!({ "tool": "list_agents", "toolError": format!("{KEY} or query-secret") }));
        let error = endue.call_by_name("list_agents", json!({}), &CallOptions::default()).await.unwrap_err();
        assert_eq!(error.message, "list_agents failed: [redacted] or [redacted]");

        let traces = traces.take();
        assert!(matches!(&traces[0].event, TraceEvent::Request(request) if request.url == URL));
        assert!(traces.last().unwrap().to_json().to_string().contains("[redacted] or [redacted]"));
        let all = format!("{error:?} {traces:?}");
        assert!(!all.contains(KEY) && !all.contains("query-secret"), "{all}");
    });
}

#[test]
fn a_url_prints_without_its_query_and_the_keys_in_its_path() {
    run(Options::default(), async |world| {
        let parse = |text: &str| WebUrl::parse(&world, text);
        let whole = format!("https://a.test:8443/s/{KEY}/mcp?key=1#top");
        let url = parse(&whole).unwrap();
        assert_eq!(url.to_string(), "https://a.test:8443/s/[redacted]/mcp");
        assert_eq!(format!("{url:?}"), "WebUrl(https://a.test:8443/s/[redacted]/mcp)");
        assert_eq!((url.expose(), url.host_name(), url.expose_query()), (&*whole, "a.test", "key=1"));

        let plain = parse("https://a.test/a-long-name-in-lowercase/mcp/").unwrap();
        assert_eq!(plain.to_string(), plain.expose());
        assert!(url.may_hold_secret() && !plain.may_hold_secret());
    });
}

#[test]
fn a_url_is_http_or_https_and_secure_only_over_tls_or_on_this_machine() {
    run(Options::default(), async |world| {
        let cases = [
            ("https://a.test/", Some(true)),
            ("http://localhost:3000/", Some(true)),
            ("http://[::1]/", Some(true)),
            ("http://localhost.a.test/", Some(false)),
            ("https://user:password@a.test/", None),
            ("ftp://a.test/", None),
        ];
        for (text, is_secure) in cases {
            assert_eq!(WebUrl::parse(&world, text).map(|url| url.is_secure()), is_secure, "{text}");
        }
    });
}

proptest! {
    #[test]
    fn masked_json_stays_json_whatever_the_secret_is_made_of(secret in r#"[0-9"\\{},:é\n]{8,12}"#) {
        let text = json!({ "said": format!("<{secret}>"), "count": 7 }).to_string();
        let masked: Value = serde_json::from_str(&masker(&secret).json_or_text(&text)).unwrap();
        prop_assert_eq!(masked, json!({ "said": "<[redacted]>", "count": 7 }));
    }
}
