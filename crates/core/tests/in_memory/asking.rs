use std::cell::RefCell;
use std::rc::Rc;

use endue_core::endue::tools::{InvokeAgent, ListAgents};
use endue_core::endue::{Status, WaitOptions};
use endue_core::{Code, Host, Json, Slots};
use endue_sandbox::Options;
use futures_util::future::{join, join_all};
use serde_json::{Value, json};

use crate::world::{APPROVAL_AGENT, QUICK_AGENT, SLOW_AGENT, question, run};

fn recorded() -> (WaitOptions<Value>, Rc<RefCell<Vec<String>>>) {
    let log = Rc::new(RefCell::new(Vec::new()));
    let inner = log.clone();
    let on_status = move |status: Status<Value>| {
        inner.borrow_mut().push(match status {
            Status::Reported(turn) => turn.text("status").unwrap(),
            Status::Retrying(_) => "Retrying".into(),
            other => format!("{other:?}"),
        });
    };
    (WaitOptions { on_status: Some(Rc::new(on_status)), ..WaitOptions::default() }, log)
}

#[test]
fn polls_quickly_at_first_and_then_more_slowly() {
    run(Options { slow_ms: 300_000, ..Options::default() }, async |world| {
        let (options, log) = recorded();
        let turn = world.owner().await.ask(question(SLOW_AGENT, "Survey"), &options).await.unwrap();
        assert!(turn.output_text().unwrap().contains("Survey"));
        assert_eq!(*log.borrow(), ["Sending", "running", "completed"]);
        let gaps: Vec<_> = world.arrivals("get_session").windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert!(gaps[0] < 1_000 && (5_000..6_000).contains(gaps.last().unwrap()), "{gaps:?}");
        assert_eq!(world.pending_timers(), 0);
    });
}

#[test]
fn waits_through_an_approval() {
    run(Options::default(), async |world| {
        let (options, log) = recorded();
        world.owner().await.ask(question(APPROVAL_AGENT, "Ship it"), &options).await.unwrap();
        assert_eq!(*log.borrow(), ["Sending", "awaiting_approval", "completed"]);
    });
}

#[test]
fn an_unknown_status_ends_the_wait() {
    run(Options::default(), async |world| {
        world.inject(json!({ "tool": "get_session", "result": { "session_id": "s", "status": "parked" } }));
        let turn = world.owner().await.ask(question(SLOW_AGENT, "x"), &WaitOptions::default()).await.unwrap();
        assert_eq!(turn.status().unwrap().as_str(), "parked");
    });
}

#[test]
fn a_question_is_sent_again_only_when_it_did_not_run() {
    let faults = [
        (json!({ "status": 429, "retryAfter": 60 }), None),
        (json!({ "drop": true, "afterRun": true }), Some(Code::Network)),
        (json!({ "status": 502, "afterRun": true }), Some(Code::Http)),
        (json!({ "delayMs": 100_000 }), Some(Code::Timeout)),
    ];
    for (fault, code) in faults {
        run(Options::default(), async move |world| {
            world.inject(fault.with_text("tool", "invoke_agent"));
            let error =
                world.owner().await.ask(question(QUICK_AGENT, "Once"), &WaitOptions::default()).await.err();
            assert_eq!(error.map(|error| (error.code, error.outcome_unknown)), code.map(|code| (code, true)));
            assert_eq!(world.runs(), ["Once"]);
        });
    }
}

#[test]
fn a_check_never_passes_off_the_previous_answer() {
    run(Options::default(), async |world| {
        let (endue, options) = (world.owner().await, WaitOptions::default());
        let first = endue.ask(question(QUICK_AGENT, "First"), &options).await.unwrap();
        for (has_run, expected) in [(false, None), (true, Some(true))] {
            world.inject(json!({ "tool": "invoke_agent", "drop": true, "afterRun": has_run }));
            let second = InvokeAgent { session_id: first.session_id(), ..question(QUICK_AGENT, "Second") };
            let error = endue.ask(second, &options).await.unwrap_err();
            let found = endue.check(error.session_id.as_ref().unwrap(), &first, &options).await.unwrap();
            assert_eq!(found.map(|turn| turn.output_text().unwrap().contains("Second")), expected);
        }
    });
}

#[test]
fn a_wait_outlasts_a_short_outage_and_reports_a_long_one() {
    for (failures, gets_answer) in [(30, true), (10_000, false)] {
        run(Options::default(), async move |world| {
            world.inject(json!({ "tool": "get_session", "drop": true, "times": failures }));
            let outcome = world.owner().await.ask(question(SLOW_AGENT, "x"), &WaitOptions::default()).await;
            assert_eq!(outcome.is_ok(), gets_answer);
            assert!(outcome.err().is_none_or(|error| error.outcome_unknown && error.session_id.is_some()));
            assert_eq!(world.runs().len(), 1);
        });
    }
}

#[test]
fn a_timeout_covers_the_whole_ask_and_keeps_the_session() {
    run(Options { slow_ms: 300_000, ..Options::default() }, async |world| {
        let endue = world.owner().await;
        let options = WaitOptions { timeout_ms: Some(120_000), ..WaitOptions::default() };
        let error = endue.ask(question(SLOW_AGENT, "Late"), &options).await.unwrap_err();
        assert_eq!((error.code, world.elapsed() / 1000), (Code::Timeout, 120));
        let turn = endue.wait(error.session_id.as_ref().unwrap(), &WaitOptions::default()).await.unwrap();
        assert!(turn.output_text().unwrap().contains("Late"));
    });
}

#[test]
fn questions_beyond_the_slots_queue_in_order() {
    run(Options::default(), async |world| {
        let (options, log) = recorded();
        let (endue, options) = (world.owner().await, WaitOptions { slots: Some(Slots::new(1)), ..options });
        join_all(["a", "b", "c"].map(|input| endue.ask(question(SLOW_AGENT, input), &options))).await;
        assert_eq!(world.runs(), ["a", "b", "c"]);
        assert_eq!(log.borrow().iter().filter(|status| *status == "Queued").count(), 2);
    });
}

#[test]
fn closing_ends_a_wait_and_refuses_later_calls() {
    run(Options::default(), async |world| {
        let (endue, options) = (world.owner().await, WaitOptions::default());
        let close = async {
            world.sleep(1_000).await;
            endue.client().close().await;
        };
        let error = join(endue.ask(question(SLOW_AGENT, "x"), &options), close).await.0.unwrap_err();
        assert_eq!((error.code, error.outcome_unknown), (Code::Closed, true));
        let error = endue.ask(question(SLOW_AGENT, "y"), &options).await.unwrap_err();
        assert_eq!((error.code, error.outcome_unknown, world.pending_timers()), (Code::Closed, false, 0));
    });
}

#[test]
fn a_refusal_names_the_missing_scope() {
    run(Options::default(), async |world| {
        let reader = world.connect("sk_sandbox_read").await.unwrap();
        let error = reader.invoke_agent(question(QUICK_AGENT, "x")).await.unwrap_err();
        assert!(error.message.contains("needs the scope mcp:invoke") && !error.outcome_unknown, "{error}");
        let error =
            world.connect("sk_sandbox_invoke").await.unwrap().list_agents(ListAgents {}).await.unwrap_err();
        assert!(error.message.contains("needs the scope agents:read"), "{error}");
    });
}
