use endue_core::endue::WaitOptions;
use endue_core::endue::tools::{CallLiveAgent, CommentOnSitePost, ListAgents, ListSpaces, PostToRoom};
use endue_core::{CallOptions, Code, Host};
use endue_sandbox::Options;
use futures_util::future::{join, join_all, try_join_all};

use crate::world::{SLOW_AGENT, question, run};

#[test]
fn fifty_long_asks_meet_no_429_and_hold_up_no_new_request() {
    run(Options { slow_ms: 240_000, ..Options::default() }, async |world| {
        let (endue, options) = (world.owner().await, WaitOptions::default());
        let asks = try_join_all(
            (0..50).map(|n| endue.ask(question(SLOW_AGENT, &format!("Question {n}.")), &options)),
        );
        let meanwhile = async {
            for _ in 0..20 {
                world.sleep(11_000).await;
                let asked = world.elapsed();
                endue.list_agents(ListAgents {}).await.unwrap();
                assert!(world.elapsed() - asked < 1_000, "a person waited behind polls");
            }
        };
        for (n, turn) in join(asks, meanwhile).await.0.unwrap().iter().enumerate() {
            assert!(turn.output_text().unwrap().contains(&format!("Question {n}.")));
        }
        assert_eq!((world.count_status(429), world.runs().len()), (0, 50));
        assert!(world.elapsed() < 240_000 + 60_000, "the last answer took {} ms", world.elapsed());
    });
}

#[test]
fn a_burst_is_delayed_only_past_the_limit() {
    run(Options::default(), async |world| {
        let endue = world.owner().await;
        try_join_all((0..250).map(|_| endue.list_agents(ListAgents {}))).await.unwrap();
        // The handshake took two of the first minute's hundred.
        assert_eq!(world.arrivals("list_agents").iter().filter(|time| **time < 1_000).count(), 98);
        assert_eq!((world.count_status(429), world.elapsed() / 10_000), (0, 12));
    });
}

#[test]
fn a_wait_longer_than_the_timeout_is_refused_at_once() {
    run(Options::default(), async |world| {
        let endue = world.owner().await;
        let options = CallOptions { timeout_ms: Some(5_000), ..CallOptions::default() };
        let outcomes = join_all((0..100).map(|_| endue.call(ListAgents {}, &options))).await;
        let refused: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
        assert_eq!(refused.len(), 2);
        assert!(
            refused
                .iter()
                .all(|error| error.code == Code::RateLimited && error.retry_after_ms > Some(55_000))
        );
        assert!(world.elapsed() < 2_000);
    });
}

#[test]
fn the_servers_count_holds_back_a_second_connection() {
    run(Options::default(), async |world| {
        let (first, second) = (world.owner().await, world.owner().await);
        try_join_all((0..90).map(|_| first.list_agents(ListAgents {}))).await.unwrap();
        for _ in 0..10 {
            second.list_agents(ListAgents {}).await.unwrap();
        }
        assert_eq!(world.count_status(429), 0);
    });
}

#[test]
fn a_guest_keeps_to_its_three_limits() {
    run(Options::default(), async |world| {
        let guest = world.guest().await.unwrap();
        let posts = (0..25).map(|n| {
            let (space_id, room_id) = ("spc_launch".into(), "room_general".into());
            guest.post_to_room(PostToRoom {
                space_id,
                room_id,
                text: format!("Post {n}"),
                ..Default::default()
            })
        });
        let comments = (0..25).map(|n| {
            let (handle, post) = ("launch-notes".into(), "welcome".into());
            guest.comment_on_site_post(CommentOnSitePost {
                handle,
                post,
                text: format!("No. {n}"),
                ..Default::default()
            })
        });
        let reads = try_join_all((0..100).map(|_| guest.list_spaces(ListSpaces {})));
        let (reads, (posts, comments)) = join(reads, join(try_join_all(posts), try_join_all(comments))).await;
        assert_eq!((reads.unwrap().len(), posts.unwrap().len(), comments.unwrap().len()), (100, 25, 25));
        assert_eq!(world.count_status(429), 0);
    });
}

#[test]
fn a_daily_limit_is_an_error_and_holds_up_nothing_else() {
    for limits_as_tool_errors in [false, true] {
        run(Options { limits_as_tool_errors, ..Options::default() }, async |world| {
            let guest = world.guest().await.unwrap();
            let ask = || {
                guest.call_live_agent(CallLiveAgent {
                    slug: "trip-planner".into(),
                    message: "Hi".into(),
                    context_id: None,
                })
            };
            try_join_all((0..20).map(|_| ask())).await.unwrap();
            assert_eq!(ask().await.unwrap_err().code, Code::RateLimited);
            guest.list_spaces(ListSpaces {}).await.unwrap();
            assert!(world.elapsed() < 10_000);
        });
    }
}
