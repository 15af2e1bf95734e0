//! Conversations whose processes are killed at any await and started again, while the network does its worst.

use std::collections::BTreeSet;
use std::future::poll_fn;
use std::ops::Range;
use std::pin::pin;
use std::task::Poll;

use endue_core::endue::conversation::{Answer, Message, Policy, Recipient, State, Turn};
use endue_core::time::within;
use endue_core::{Host, Json, error};
use endue_sandbox::Options;
use futures_util::future::{join, join_all};

use crate::device::{Device, Disk, Process, agent, message};
use crate::world::{APPROVAL_AGENT, QUICK_AGENT, SLOW_AGENT, World, run};

const CONVERSATIONS_IN_A_WORLD: usize = 6;
const MESSAGES_IN_A_CONVERSATION: usize = 6;

/// The two ways in which conversations are run: in a page behind a relay, and unattended with none.
fn policy(seed: u64) -> Policy {
    match seed % 2 {
        0 => Policy { has_relay: true, stale_after: Some(600_000), ..Policy::default() },
        _ => {
            Policy { hold_for: 120_000, follow_for: Some(900_000), renews_session: true, ..Policy::default() }
        }
    }
}

fn recipient(number: usize) -> Recipient {
    match number {
        0..3 => agent([QUICK_AGENT, SLOW_AGENT, APPROVAL_AGENT][number]),
        3 => Recipient::Live { slug: "trip-planner".into() },
        4 => Recipient::Room { space_id: "spc_launch".into(), room_id: "room_general".into() },
        _ => Recipient::Post { handle: "launch-notes".into(), post: "welcome".into() },
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    StoreForgetsSending,
    RelayLosesReplies,
}

#[derive(Default)]
struct Tally {
    wrongs: Vec<String>,
    kills: usize,
    answered: usize,
    in_doubt: usize,
}

/// Runs `process` for a random number of its awaits. Gives whether it had to be killed.
async fn kill_at_random(world: &World, process: impl Future<Output = ()>) -> bool {
    let mut awaits_left = {
        let mut random = world.0.random.borrow_mut();
        let longest = 1 << random.u32(3..9);
        random.u32(0..longest)
    };
    let mut process = pin!(process);
    poll_fn(|context| match awaits_left.checked_sub(1) {
        Some(left) => {
            awaits_left = left;
            process.as_mut().poll(context).map(|()| false)
        }
        None => Poll::Ready(true),
    })
    .await
}

struct Subject {
    recipient: Recipient,
    disk: Disk,
    messages: Vec<Message>,
}

/// A person in one tab, who sends each message whether or not another tab has, and presses every Retry.
async fn use_tab(device: &Device, subject: &Subject, policy: Policy) -> usize {
    let mut kills = 0;
    for message in subject.messages.iter().flat_map(|message| [message; 3]) {
        let conversation = Process::start(device).open(subject.recipient.clone(), &subject.disk, policy);
        let process = async {
            conversation.add(message.clone()).await.unwrap();
            for turn in subject.disk.read().iter() {
                conversation.retry(&turn.message.id).await.unwrap();
            }
            let _ = conversation.run().await;
        };
        kills += usize::from(kill_at_random(&device.world, process).await);
        let pause = device.world.0.random.borrow_mut().u64(0..20_000);
        device.sleep(pause).await;
    }
    kills
}

fn times_done(world: &World, text: &str) -> usize {
    let carried_out = world.0.network.carried_out.borrow();
    let posts = carried_out.iter().filter(|(_, arguments, _)| arguments["text"] == text);
    let distinct: BTreeSet<_> = posts
        .map(|(_, _, result)| result.any_field(&["message_id", "comment_id"]).unwrap().to_string())
        .collect();
    let to_live_agents = carried_out.iter().filter(|(_, arguments, _)| arguments["message"] == text).count();
    distinct.len() + to_live_agents + world.runs().iter().filter(|input| *input == text).count()
}

/// Judged by what the server and the relay saw: a whole reply was held, or the run continued a session.
fn could_be_had(device: &Device, text: &str) -> bool {
    let sandbox = device.world.0.sandbox.borrow();
    let run = sandbox.runs().iter().position(|run| run.input == text);
    let continues_session = run.is_some_and(|index| {
        sandbox.runs()[..index].iter().any(|earlier| earlier.session_id == sandbox.runs()[index].session_id)
    });
    continues_session || device.replied_to.borrow().iter().any(|body| body.contains(text))
}

fn is_answer_to(world: &World, answer: &Answer, text: &str) -> bool {
    let carried_out = world.0.network.carried_out.borrow();
    let mut posted = carried_out.iter().filter(|(_, arguments, _)| arguments["text"] == text);
    answer.text.as_ref().is_some_and(|answer| answer.contains(text))
        || posted.any(|(_, _, result)| answer.result.as_ref() == Some(result))
}

fn wrong_with(device: &Device, turn: &Turn) -> Option<&'static str> {
    let text = turn.message.text.as_str();
    match (times_done(&device.world, text), &turn.state) {
        (2.., _) => Some("ran twice"),
        (1, State::NotSent { .. }) => Some("ran, and is said not to be sent"),
        (0, State::Ended(_)) => Some("never ran, and has an answer"),
        (_, State::Ended(answer)) => {
            (!is_answer_to(&device.world, answer, text)).then_some("has another's answer")
        }
        (1, State::InDoubt(_)) if could_be_had(device, text) => Some("lost an answer that could be had"),
        _ => turn.is_unfinished().then_some("never ended"),
    }
}

async fn simulate_world(world: World, policy: Policy, flaw: Flaw) -> Tally {
    let mut device = Device::new(&world);
    device.loses_replies = flaw == Flaw::RelayLosesReplies;
    let subjects: Vec<_> = (0..CONVERSATIONS_IN_A_WORLD)
        .map(|number| {
            let mut disk = Disk::new(&world);
            disk.forgets_sending = flaw == Flaw::StoreForgetsSending;
            let messages =
                (0..MESSAGES_IN_A_CONVERSATION).map(|turn| message(&world, &format!("[{number}.{turn}]")));
            Subject { recipient: recipient(number), disk, messages: messages.collect() }
        })
        .collect();

    world.0.network.fault_rate.set(0.15);
    device.drop_rate.set(0.05);
    let in_two_tabs = |subject| join(use_tab(&device, subject, policy), use_tab(&device, subject, policy));
    let kills = join_all(subjects.iter().map(in_two_tabs)).await;
    let mut tally = Tally { kills: kills.iter().map(|(one, other)| one + other).sum(), ..Tally::default() };

    world.0.network.fault_rate.set(0.0);
    device.drop_rate.set(0.0);
    for Subject { recipient, disk, messages } in &subjects {
        let conversation = Process::start(&device).open(recipient.clone(), disk, policy);
        for message in messages {
            conversation.add(message.clone()).await.unwrap();
            conversation.retry(&message.id).await.unwrap();
        }
        let ended =
            within(&world, 86_400_000, conversation.run(), || error!(Timeout, "It never ends.")).await;
        assert_eq!(ended, Ok(()), "{:?}", disk.read());
        assert_eq!(disk.read().len(), messages.len());
        for turn in disk.read().iter() {
            tally.wrongs.extend(wrong_with(&device, turn).map(|wrong| format!("{wrong}: {turn:?}")));
            tally.answered += usize::from(matches!(turn.state, State::Ended(_)));
            tally.in_doubt += usize::from(matches!(turn.state, State::InDoubt(_)));
        }
    }
    tally
}

fn simulate(seeds: Range<u64>, flaw: Flaw) -> Tally {
    seeds.fold(Tally::default(), |mut all, seed| {
        let options = Options {
            seed,
            sse: seed % 3 == 0,
            slow_ms: 55_000,
            approval_ms: Some(2_000),
            rate_limits: false,
            ..Options::default()
        };
        let one = run(options, async move |world| simulate_world(world, policy(seed), flaw).await);
        all.wrongs.extend(one.wrongs.iter().map(|wrong| format!("world {seed}: {wrong}")));
        Tally {
            kills: all.kills + one.kills,
            answered: all.answered + one.answered,
            in_doubt: all.in_doubt + one.in_doubt,
            ..all
        }
    })
}

#[test]
fn killed_at_any_await_no_message_runs_twice_and_every_answer_that_can_be_had_is_found() {
    let worlds = std::env::var("WORLDS").map_or(100, |count| count.parse().unwrap());
    let Tally { wrongs, kills, answered, in_doubt } = simulate(0..worlds, Flaw::None);
    assert!(wrongs.is_empty(), "{}", wrongs.join("\n"));
    let counts = format!("{kills} kills, {answered} answered, {in_doubt} in doubt");
    println!("{counts}");
    assert!(kills > 5_000 && answered > 2_500 && in_doubt > 100, "{counts}");
}

#[test]
fn the_simulation_notices_a_store_that_forgets_what_has_left() {
    let wrongs = simulate(0..4, Flaw::StoreForgetsSending).wrongs;
    assert!(wrongs.iter().any(|wrong| wrong.contains("ran twice")), "{wrongs:?}");
}

#[test]
fn the_simulation_notices_a_reply_that_is_not_collected() {
    let wrongs = simulate(0..4, Flaw::RelayLosesReplies).wrongs;
    assert!(wrongs.iter().any(|wrong| wrong.contains("lost an answer")), "{wrongs:?}");
}
