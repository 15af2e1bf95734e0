//! The conversation machine, one case at a time.

use std::rc::Rc;

use endue_core::endue::conversation::{
    Cause, Connector, Conversation, Doubt, Message, Policy, Recipient, Search, State,
};
use endue_core::endue::tools::ListAgents;
use endue_core::time::within;
use endue_core::{Code, Host, Millis, error};
use endue_sandbox::Options;
use futures_util::future::{join, join_all};
use serde_json::{Value, json};

use crate::device::{Device, Disk, Process, agent, message};
use crate::world::{APPROVAL_AGENT, QUICK_AGENT, SLOW_AGENT, World, run};

const UNATTENDED: Policy = Policy {
    hold_for: 120_000,
    stale_after: None,
    follow_for: None,
    renews_session: true,
    has_relay: false,
    max_answer_characters: None,
};

struct Chat {
    world: World,
    disk: Disk,
    process: Process,
    conversation: Conversation<Disk, Process>,
}

impl Chat {
    fn new(world: &World, recipient: Recipient, policy: Policy) -> Self {
        Self::within(&Process::start(&Device::new(world)), recipient, policy)
    }

    fn within(process: &Process, recipient: Recipient, policy: Policy) -> Self {
        let (world, disk) = (process.host().world.clone(), Disk::new(&process.host().world));
        Self { conversation: process.open(recipient, &disk, policy), process: process.clone(), world, disk }
    }

    /// The same conversation, in a process whose key sees only the quick agent.
    fn under_bound_key(&self, recipient: Recipient) -> Self {
        let mut process = Process::start(self.process.host());
        process.key = Some("sk_sandbox_bound");
        let conversation = process.open(recipient, &self.disk, Policy::default());
        Self { world: self.world.clone(), disk: self.disk.clone(), process, conversation }
    }

    async fn add(&self, text: &str) -> String {
        let message = Message { sender: self.process.sender(), ..message(&self.world, text) };
        assert!(self.conversation.add(message.clone()).await.unwrap());
        message.id
    }

    async fn ask(&self, text: &str) -> State {
        self.add(text).await;
        self.conversation.settle().await.unwrap();
        self.last()
    }

    async fn ask_with(&self, fault: Value, text: &str) -> State {
        self.spoil(fault);
        self.ask(text).await
    }

    fn spoil(&self, mut fault: Value) {
        fault["tool"] = "invoke_agent".into();
        self.world.inject(fault);
    }

    async fn kill_after(&self, duration: Millis) {
        within(&self.world, duration, self.conversation.run(), || error!(Closed, "killed"))
            .await
            .unwrap_err();
    }

    fn last(&self) -> State {
        self.disk.states().pop().unwrap()
    }
}

fn answers(state: &State, question: &str) -> bool {
    matches!(state, State::Ended(answer) if answer.text.as_ref().is_some_and(|text| text.contains(question)))
}

fn search(state: &State) -> Option<Search> {
    if let State::InDoubt(Doubt { search, .. }) = state { Some(*search) } else { None }
}

fn cause(state: &State) -> Option<Cause> {
    if let State::NotSent { cause, .. } = state { Some(*cause) } else { None }
}

#[test]
fn a_first_reply_is_collected_after_the_process_died_and_is_then_released() {
    run(Options::default(), async |world| {
        let chat = Chat::new(&world, agent(SLOW_AGENT), Policy { has_relay: true, ..Policy::default() });
        chat.add("Slow start").await;
        chat.kill_after(10_000).await;
        assert_eq!(chat.last(), State::Sending);
        chat.conversation.run().await.unwrap();
        assert!(answers(&chat.last(), "Slow start"));
        assert_eq!((world.runs().len(), chat.process.host().held_replies()), (1, 0));
    });
}

#[test]
fn messages_leave_in_the_order_in_which_they_were_added_though_the_clock_is_set_back() {
    run(Options::default(), async |world| {
        let chat = Chat::new(&world, agent(SLOW_AGENT), Policy::default());
        for text in ["a", "b", "c"] {
            chat.add(text).await;
            world.0.skew.set(world.0.skew.get() - 60_000);
        }
        join(chat.conversation.run(), chat.conversation.run()).await.0.unwrap();
        assert_eq!(world.runs(), ["a", "b", "c"]);
    });
}

#[test]
fn only_a_refusal_that_is_recognised_counts_as_not_sent() {
    let cases = [
        (json!({ "toolError": "The agent stopped: model provider error after 3 steps." }), None),
        (json!({ "status": 408 }), None),
        (json!({ "toolError": "403 forbidden: MCP is off." }), Some(Cause::Refused)),
        (json!({ "status": 409 }), Some(Cause::Refused)),
    ];
    for (fault, expected) in cases {
        run(Options::default(), async move |world| {
            let state = Chat::new(&world, agent(QUICK_AGENT), Policy::default()).ask_with(fault, "x").await;
            assert_eq!((cause(&state), search(&state).is_some()), (expected, expected.is_none()));
        });
    }
}

#[test]
fn a_lost_answer_is_found_before_the_next_message_replaces_it() {
    run(Options::default(), async |world| {
        let chat = Chat::new(&world, agent(SLOW_AGENT), Policy::default());
        chat.ask("One").await;
        chat.spoil(json!({ "drop": true, "afterRun": true }));
        chat.add("Two").await;
        assert!(answers(&chat.ask("Three").await, "Three"));
        assert!(answers(&chat.disk.states()[1], "Two"));
    });
}

#[test]
fn a_turn_in_doubt_can_be_looked_for_after_a_refusal_and_does_not_hide_a_later_one() {
    run(Options::default(), async |world| {
        let chat = Chat::new(&world, agent(QUICK_AGENT), Policy::default());
        chat.ask("One").await;
        assert_eq!(
            search(&chat.ask_with(json!({ "drop": true }), "Two").await),
            Some(Search::SessionUnchanged)
        );
        chat.ask_with(json!({ "status": 409 }), "Three").await;
        let history = chat.disk.read();
        assert!(history.can_look_for(&history[1], &agent(QUICK_AGENT)));

        assert!(answers(&chat.ask_with(json!({ "drop": true, "afterRun": true }), "Four").await, "Four"));
        chat.conversation.run().await.unwrap();
        assert_eq!(search(&chat.disk.states()[1]), Some(Search::SessionUnchanged));
        assert!(chat.disk.read()[3].may_answer_earlier);
    });
}

#[test]
fn an_answer_in_the_same_words_stays_in_doubt() {
    run(Options::default(), async |world| {
        let chat = Chat::new(&world, agent(QUICK_AGENT), Policy::default());
        let done = json!({ "session_id": "s", "status": "completed", "output_text": "Done." });
        world.inject(json!({ "tool": "get_session", "result": done, "times": 100 }));
        chat.ask_with(json!({ "result": done }), "One").await;
        assert_eq!(
            search(&chat.ask_with(json!({ "drop": true }), "Two").await),
            Some(Search::SessionUnchanged)
        );
    });
}

#[test]
fn an_answer_that_shows_only_after_the_first_search_is_found_by_itself() {
    run(Options::default(), async |world| {
        let chat = Chat::new(&world, agent(QUICK_AGENT), Policy::default());
        let State::Ended(first) = chat.ask("One").await else { panic!() };
        let stale = json!({ "status": first.status, "output_text": first.text });
        world.inject(json!({ "tool": "get_session", "result": stale, "times": 8 }));
        chat.spoil(json!({ "drop": true, "afterRun": true }));
        chat.add("Two").await;
        chat.conversation.run().await.unwrap();
        assert!(answers(&chat.last(), "Two"));
    });
}

#[test]
fn a_turn_that_waits_for_the_rate_limit_is_still_queued() {
    for is_told_by_429 in [false, true] {
        run(Options::default(), async move |world| {
            let chat = Chat::new(&world, agent(QUICK_AGENT), Policy::default());
            let endue = chat.process.endue().await.unwrap();
            match is_told_by_429 {
                true => chat.spoil(json!({ "status": 429, "retryAfter": 40 })),
                false => drop(join_all((0..98).map(|_| endue.list_agents(ListAgents {}))).await),
            }
            chat.add("Paced").await;
            chat.kill_after(20_000).await;
            assert_eq!(chat.last(), State::Queued);
            chat.conversation.run().await.unwrap();
            assert_eq!(world.runs(), ["Paced"]);
        });
    }
}

#[test]
fn after_one_failure_questions_are_held_until_a_read_succeeds_or_are_given_back() {
    for (outage, is_answered) in [(60_000, true), (600_000, false)] {
        run(Options::default(), async move |world| {
            let first = Chat::new(&world, agent(QUICK_AGENT), UNATTENDED);
            first.ask("Before").await;
            world.0.network.is_down.set(true);
            let in_outage = || Rc::new(Chat::within(&first.process, agent(QUICK_AGENT), UNATTENDED));
            assert!(search(&in_outage().ask("Lost").await).is_some());

            let held: Vec<_> = (0..50).map(|_| in_outage()).collect();
            let end_outage = async {
                world.sleep(outage / 10).await;
                assert!(held.iter().all(|chat| matches!(chat.last(), State::Held { .. })));
                world.sleep(outage).await;
                world.0.network.is_down.set(false);
            };
            for state in join(join_all(held.iter().map(|chat| chat.ask("Held"))), end_outage).await.0 {
                assert_eq!(
                    (answers(&state, "Held"), cause(&state)),
                    (is_answered, (!is_answered).then_some(Cause::Outage))
                );
            }
            assert_eq!(world.runs().len(), if is_answered { 51 } else { 1 });
        });
    }
}

#[test]
fn a_run_shows_an_outage_and_outlasts_it() {
    run(Options { slow_ms: 100_000, ..Options::default() }, async |world| {
        let chat = Chat::new(&world, agent(SLOW_AGENT), Policy::default());
        let outage = async {
            world.sleep(60_000).await;
            world.0.network.is_down.set(true);
            world.sleep(1_000_000).await;
            assert!(matches!(chat.last(), State::Running { is_out_of_reach: true, .. }));
            world.0.network.is_down.set(false);
        };
        assert!(answers(&join(chat.ask("Long"), outage).await.0, "Long"));
    });
}

#[test]
fn a_forgotten_session_gives_way_to_a_new_one() {
    for policy in [UNATTENDED, Policy::default()] {
        run(Options::default(), async move |world| {
            let chat = Chat::new(&world, agent(QUICK_AGENT), policy);
            chat.ask_with(json!({ "result": { "session_id": "gone", "status": "completed" } }), "One").await;
            let id = chat.add("Two").await;
            chat.conversation.run().await.unwrap();
            assert_eq!(cause(&chat.last()), (!policy.renews_session).then_some(Cause::SessionEnded));
            assert_eq!(chat.conversation.retry(&id).await.unwrap(), !policy.renews_session);
            assert!(answers(&chat.ask("Three").await, "turn 2"));
            let fresh: Vec<_> = chat.disk.read().iter().map(|turn| turn.is_fresh_start).collect();
            assert_eq!(fresh, [false, true, false]);
        });
    }
}

#[test]
fn signing_out_stops_the_wait_and_gives_back_what_is_queued() {
    run(Options { approval_ms: None, ..Options::default() }, async |world| {
        let chat = Chat::new(&world, agent(APPROVAL_AGENT), Policy::default());
        join(chat.add("One"), chat.add("Two")).await;
        let sign_out = async {
            world.sleep(30_000).await;
            chat.process.endue().await.unwrap().client().close().await;
        };
        assert_eq!(join(chat.conversation.run(), sign_out).await.0.unwrap_err().code, Code::Closed);
        assert!(matches!(chat.disk.states()[0], State::Running { .. }));
        assert_eq!(cause(&chat.last()), Some(Cause::SignedOut));
    });
}

#[test]
fn a_turn_that_is_taken_back_or_found_stale_is_not_sent() {
    run(Options::default(), async |world| {
        let chat =
            Chat::new(&world, agent(QUICK_AGENT), Policy { stale_after: Some(600_000), ..Policy::default() });
        chat.add("Stale").await;
        world.sleep(700_000).await;
        chat.spoil(json!({ "status": 429, "retryAfter": 40 }));
        let id = chat.add("Regretted").await;
        let take_back = async {
            world.sleep(20_000).await;
            assert!(chat.conversation.take_back(&id).await.unwrap());
        };
        join(chat.conversation.run(), take_back).await.0.unwrap();
        let causes: Vec<_> = chat.disk.states().iter().map(cause).collect();
        assert_eq!((causes, world.runs().len()), (vec![Some(Cause::Stale), Some(Cause::TakenBack)], 0));
    });
}

#[test]
fn a_lost_post_is_retried_under_its_key_and_a_lost_comment_is_not_retried() {
    let room = Recipient::Room { space_id: "spc_launch".into(), room_id: "room_general".into() };
    let post = Recipient::Post { handle: "launch-notes".into(), post: "welcome".into() };
    for (recipient, can_retry) in [(room, true), (post, false)] {
        run(Options::default(), async move |world| {
            let tool = recipient.spec().name;
            let chat = Chat::new(&world, recipient, Policy::default());
            world.inject(json!({ "tool": tool, "status": 500, "afterRun": true }));
            world.inject(json!({ "tool": tool, "status": 403 }));
            let id = chat.add("Once").await;
            for _ in 0..2 {
                chat.conversation.run().await.unwrap();
                assert!(search(&chat.last()).is_some(), "a refusal of the retry does not end the doubt");
                assert_eq!(chat.conversation.retry(&id).await.unwrap(), can_retry);
            }
            chat.conversation.run().await.unwrap();
            assert_eq!(matches!(chat.last(), State::Ended(_)), can_retry);
            let sandbox = world.0.sandbox.borrow();
            let calls = sandbox.requests().filter(|request| request.tool.as_deref() == Some(tool));
            let keys: Vec<_> = calls.map(|call| json!(call.arguments)["client_message_id"].clone()).collect();
            assert_eq!(keys, if can_retry { vec![json!(id); 3] } else { vec![Value::Null] });
        });
    }
}

#[test]
fn another_key_neither_sends_a_turn_nor_ends_its_session() {
    run(Options::default(), async |world| {
        let chat = Chat::new(&world, agent(SLOW_AGENT), Policy::default());
        chat.add("One").await;
        let id = chat.add("Two").await;
        chat.kill_after(55_000).await;
        let other = chat.under_bound_key(agent(SLOW_AGENT));
        other.conversation.run().await.unwrap();
        assert_eq!(cause(&chat.last()), Some(Cause::SignedOut));
        assert_eq!(cause(&other.ask("Three").await), Some(Cause::SessionEnded));

        assert!(chat.conversation.retry(&id).await.unwrap());
        chat.conversation.run().await.unwrap();
        assert!(answers(&chat.disk.states()[0], "One") && answers(&chat.last(), "turn 2"));
        assert_eq!(world.runs(), ["One", "Two"]);
    });
}

#[test]
fn a_lost_post_is_not_retried_by_another_sender() {
    run(Options::default(), async |world| {
        let room = Recipient::Room { space_id: "spc_launch".into(), room_id: "room_general".into() };
        let chat = Chat::new(&world, room.clone(), Policy::default());
        world.inject(json!({ "tool": "post_to_room", "status": 500, "afterRun": true }));
        chat.ask("Once").await;
        let turn = &chat.disk.read()[0];
        assert!(turn.can_retry(&room, None) && !turn.can_retry(&room, Some("did:web:other.test")));
    });
}

#[test]
fn a_question_after_a_lost_first_reply_is_marked_as_a_fresh_start() {
    run(Options::default(), async |world| {
        let chat = Chat::new(&world, agent(QUICK_AGENT), Policy::default());
        chat.ask_with(json!({ "status": 403 }), "Refused").await;
        chat.ask_with(json!({ "drop": true, "afterRun": true }), "My name is Ann").await;
        chat.ask("What is my name?").await;
        let fresh: Vec<_> = chat.disk.read().iter().map(|turn| turn.is_fresh_start).collect();
        assert_eq!(fresh, [false, false, true]);
    });
}
