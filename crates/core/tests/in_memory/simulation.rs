//! Thousands of mixed workflows while the network does its worst.

use std::collections::BTreeSet;
use std::ops::Range;

use endue_core::endue::tools::{CommentOnSitePost, ListInbox, PostToRoom};
use endue_core::endue::{Endue, WaitOptions};
use endue_core::time::within;
use endue_core::{CallOptions, Code, Effect, Host, Json, Result, error};
use endue_sandbox::Options;
use futures_util::future::join_all;
use serde_json::json;

use crate::world::{APPROVAL_AGENT, QUICK_AGENT, SLOW_AGENT, World, question, run};

const WORKFLOWS_IN_A_WORLD: usize = 50;

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Kept,
    /// A run is declared safe to repeat.
    Broken,
}

/// What one workflow's caller was told: success, a sure failure, or an unknown outcome.
fn verdict<T>(outcome: &Result<T>) -> Option<bool> {
    outcome.as_ref().map_or_else(|error| (!error.outcome_unknown).then_some(false), |_| Some(true))
}

async fn workflow(
    world: &World,
    owner: &Endue<World>,
    guest: &Endue<World>,
    mark: &str,
    rule: Rule,
) -> Option<bool> {
    let (choice, delay, gives_up_after) = {
        let mut random = world.0.random.borrow_mut();
        (
            random.usize(0..6),
            random.u64(0..240_000),
            if random.u8(0..10) == 0 { random.u64(0..3_000) } else { 86_400_000 },
        )
    };
    world.sleep(delay).await;
    let work = async {
        Ok(match choice {
            0 if rule == Rule::Broken => {
                let params = json!({ "name": "invoke_agent", "arguments": { "agent_id": QUICK_AGENT, "input": mark } });
                verdict(
                    &owner
                        .client()
                        .request("tools/call", params, Effect::Idempotent, &CallOptions::default())
                        .await,
                )
            }
            0..3 => {
                let agent = [QUICK_AGENT, SLOW_AGENT, APPROVAL_AGENT][choice];
                let outcome = owner.ask(question(agent, mark), &WaitOptions::default()).await;
                assert!(
                    outcome.iter().all(|turn| turn.output_text().unwrap().contains(mark)),
                    "another's answer"
                );
                verdict(&outcome)
            }
            3 => {
                let (space_id, room_id) = ("spc_launch".into(), "room_general".into());
                verdict(
                    &guest
                        .post_to_room(PostToRoom {
                            space_id,
                            room_id,
                            text: mark.into(),
                            ..Default::default()
                        })
                        .await,
                )
            }
            4 => {
                let (handle, post) = ("launch-notes".into(), "welcome".into());
                verdict(
                    &guest
                        .comment_on_site_post(CommentOnSitePost {
                            handle,
                            post,
                            text: mark.into(),
                            ..Default::default()
                        })
                        .await,
                )
            }
            _ => {
                world.mention(mark);
                None
            }
        })
    };
    within(world, gives_up_after, work, || error!(Timeout, "aborted")).await.unwrap_or(None)
}

/// Reads the inbox to its end, restarting from the checkpoint after each failure.
async fn drain_inbox(guest: &Endue<World>) -> Vec<String> {
    let mut inbox = guest.watch_inbox(ListInbox::default()).unwrap();
    let mut ids = Vec::new();
    loop {
        let checkpoint = inbox.checkpoint();
        match inbox.next_waiting(&CallOptions::default()).await {
            Ok(Some(item)) => ids.push(item.id().unwrap()),
            Ok(None) => return ids,
            Err(error) => {
                assert_ne!(error.code, Code::Internal);
                inbox = guest.resume_inbox(&checkpoint).unwrap();
            }
        }
    }
}

/// How often the server acted on the workflow with this mark.
fn times_done(world: &World, mark: &str) -> usize {
    let carried_out = world.0.network.carried_out.borrow();
    let writes = carried_out.iter().filter(|(_, arguments, _)| arguments["text"] == mark);
    let distinct: BTreeSet<_> = writes
        .map(|(_, _, result)| result.any_field(&["message_id", "comment_id"]).unwrap().to_string())
        .collect();
    distinct.len() + world.runs().iter().filter(|input| *input == mark).count()
}

/// Returns what went wrong, how many faults there were, and how many workflows succeeded.
fn simulate(seeds: Range<u64>, rule: Rule) -> (Vec<String>, u32, usize) {
    let worlds = seeds.map(|seed| {
        let options = Options {
            seed,
            sse: seed % 2 == 0,
            slow_ms: 55_000,
            approval_ms: Some(2_000),
            token_ms: 100_000,
            ..Options::default()
        };
        run(options, async move |world| {
            world.0.network.session.set((seed % 3 == 0).into());
            let (owner, guest) = (world.owner().await, world.guest().await.unwrap());
            world.0.network.fault_rate.set(0.2);
            let marks: Vec<_> = (0..WORKFLOWS_IN_A_WORLD).map(|n| format!("<{seed}.{n}>")).collect();
            let verdicts =
                join_all(marks.iter().map(|mark| workflow(&world, &owner, &guest, mark, rule))).await;

            let mut wrongs = Vec::new();
            for (mark, verdict) in marks.iter().zip(&verdicts) {
                let times = times_done(&world, mark);
                if times > 1 || verdict.is_some_and(|succeeded| times != usize::from(succeeded)) {
                    wrongs
                        .push(format!("{mark} was done {times} times, and its caller was told {verdict:?}"));
                }
            }
            world.sleep(10_000).await;
            let through_faults = drain_inbox(&guest).await;
            world.0.network.fault_rate.set(0.0);
            if through_faults != drain_inbox(&guest).await
                || through_faults.iter().collect::<BTreeSet<_>>().len() != through_faults.len()
            {
                wrongs.push(format!("world {seed} lost or repeated an inbox item"));
            }
            (
                wrongs,
                world.0.network.faults.get(),
                verdicts.iter().filter(|verdict| **verdict == Some(true)).count(),
            )
        })
    });
    worlds.fold(Default::default(), |all: (Vec<_>, _, _), one| {
        ([all.0, one.0].concat(), all.1 + one.1, all.2 + one.2)
    })
}

#[test]
fn ten_thousand_workflows_lose_nothing_and_repeat_nothing() {
    let (wrongs, faults, successes) = simulate(0..200, Rule::Kept);
    assert_eq!(wrongs, [""; 0]);
    assert!(faults > 4_000 && successes > 4_000, "{faults} faults, {successes} successes");
}

#[test]
fn the_simulation_notices_a_broken_retry_rule() {
    let (wrongs, ..) = simulate(0..10, Rule::Broken);
    assert!(wrongs.iter().any(|wrong| wrong.contains("done 2 times")), "{wrongs:?}");
}
