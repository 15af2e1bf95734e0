use endue_core::endue::tools::ListInbox;
use endue_core::{CallOptions, Code, Host, Json};
use endue_sandbox::Options;
use futures_util::future::join;
use serde_json::{Value, json};

use crate::world::run;

#[test]
fn a_restart_after_every_item_loses_and_repeats_nothing() {
    run(Options { rate_limits: false, ..Options::default() }, async |world| {
        for n in 0..130 {
            world.sleep(if n % 7 == 0 { 1_000 } else { 0 }).await;
            world.mention(&format!("<{n}>"));
        }
        let guest = world.guest().await.unwrap();
        let mut checkpoint = guest.watch_inbox(ListInbox::default()).unwrap().checkpoint();
        let mut texts = Vec::new();
        loop {
            let mut inbox = guest.resume_inbox(&checkpoint).unwrap();
            let Some(item) = inbox.next_waiting(&CallOptions::default()).await.unwrap() else { break };
            texts.extend(item.text().and_then(|text| text.split(['<', '>']).nth(1)?.parse::<u32>().ok()));
            checkpoint = inbox.checkpoint();
            assert!(checkpoint["seen"].count() <= 100, "the checkpoint keeps growing");
        }
        assert_eq!(texts, (0..130).collect::<Vec<_>>());
    });
}

#[test]
fn an_idle_inbox_is_polled_at_least_every_15_seconds() {
    run(Options::default(), async |world| {
        let mut inbox = world.guest().await.unwrap().watch_inbox(ListInbox::default()).unwrap();
        while inbox.next_waiting(&CallOptions::default()).await.unwrap().is_some() {}
        let later = async {
            world.sleep(600_000).await;
            world.mention("Wake up");
        };
        assert!(join(inbox.next(), later).await.0.unwrap().text().unwrap().contains("Wake up"));
        let polls = world.arrivals("list_inbox");
        assert!(polls.windows(2).all(|pair| pair[1] - pair[0] <= 15_000) && polls.len() < 80, "{polls:?}");
    });
}

#[test]
fn a_page_that_leads_nowhere_is_an_error_and_not_a_loop() {
    run(Options::default(), async |world| {
        let page =
            json!({ "items": [{ "id": "a" }], "next_since": "2026-01-01T00:00:00Z", "has_more": true });
        world.inject(json!({ "tool": "list_inbox", "result": page, "times": 100 }));
        let mut inbox = world.guest().await.unwrap().watch_inbox(ListInbox::default()).unwrap();
        assert_eq!(inbox.next().await.unwrap().id().unwrap(), "a");
        assert_eq!(inbox.next().await.unwrap_err().code, Code::InvalidResponse);
    });
}

#[test]
fn a_stored_checkpoint_opens_and_a_newer_one_is_refused() {
    run(Options::default(), async |world| {
        let stored: Value = serde_json::from_str(include_str!("../fixtures/checkpoint-v1.json")).unwrap();
        let guest = world.guest().await.unwrap();
        assert_eq!(guest.resume_inbox(&stored).unwrap().checkpoint(), stored);
        assert_eq!(
            guest.resume_inbox(&stored.with("version", json!(2))).err().unwrap().code,
            Code::InvalidInput
        );
    });
}
