use std::collections::BTreeSet;

use endue_core::exayard::Exayard;
use endue_core::mcp::{List, ToolResult};
use endue_core::{Auth, CallOptions, Code, Config, Effect, Result};
use endue_sandbox::Options;
use serde_json::{Value, json};

use crate::world::{EXAYARD_URL, World, run};

/// A key that works in two companies, and may only read in Harbor.
const KEY: &str = "exa_live_sandbox_multi";
const NORTHSIDE: &str = "org_northside";
const HARBOR: &str = "org_harbor";

async fn connect(world: &World, company: &str) -> Result<Exayard<World>> {
    let config = Config { auth: Auth::api_key(KEY)?, ..Config::new(EXAYARD_URL) };
    Exayard::connect(world.clone(), config, Some(company)).await
}

async fn call(exayard: &Exayard<World>, tool: &str, arguments: Value) -> Result<ToolResult<Value>> {
    exayard.call(tool, arguments, &CallOptions::default()).await
}

async fn all_of(exayard: &Exayard<World>, tool: &str, arguments: Value) -> Result<Vec<Value>> {
    let items = exayard.pages(tool, arguments, &CallOptions::default()).all().await?;
    Ok(items.as_array().unwrap().clone())
}

/// The argument `name` of each call of `tool`.
fn sent(world: &World, tool: &str, name: &str) -> Vec<Value> {
    let calls = world.requests_to("/mcp").into_iter().filter(|request| request.tool.as_deref() == Some(tool));
    calls.map(|request| request.arguments[name].clone()).collect()
}

fn distinct(items: &[Value], member: &str) -> BTreeSet<String> {
    items.iter().map(|item| item[member].as_str().unwrap().into()).collect()
}

#[test]
fn every_request_names_the_company() {
    run(Options::default(), async |world| {
        let exayard = connect(&world, " org_harbor\n").await.unwrap();
        assert_eq!(all_of(&exayard, "list_projects", json!({})).await.unwrap().len(), 2);
        let requests = world.requests_to("/mcp");
        assert!(requests.len() >= 2);
        assert!(requests.iter().all(|request| request.headers["exayard-organization-id"] == HARBOR));
    });
}

#[test]
fn a_company_id_that_is_no_word_is_refused_before_anything_is_sent() {
    run(Options::default(), async |world| {
        for id in ["", "org harbor", "org_하버"] {
            assert_eq!(connect(&world, id).await.err().unwrap().code, Code::InvalidInput);
        }
        assert_eq!(world.requests_to("/mcp").len(), 0);
    });
}

#[test]
fn a_change_of_company_brings_its_tools_and_leaves_a_walk_where_it_began() {
    run(Options::default(), async |world| {
        let (exayard, options) = (connect(&world, NORTHSIDE).await.unwrap(), CallOptions::default());
        let can_create =
            |tools: Value| distinct(tools.as_array().unwrap(), "name").contains("create_project");
        assert!(can_create(exayard.client().list(List::Tools, &options).await.unwrap()));
        let walk = exayard.pages("list_projects", json!({}), &options);

        assert!(!can_create(exayard.set_organization(Some(HARBOR), &options).await.unwrap()));
        let (before, after) =
            (walk.all().await.unwrap(), all_of(&exayard, "list_projects", json!({})).await.unwrap());
        assert_eq!(distinct(before.as_array().unwrap(), "organizationId"), [NORTHSIDE.into()].into());
        assert_eq!(distinct(&after, "organizationId"), [HARBOR.into()].into());
    });
}

#[test]
fn paging_follows_the_cursor_to_its_end() {
    run(Options::default(), async |world| {
        let exayard = connect(&world, NORTHSIDE).await.unwrap();
        let projects = all_of(&exayard, "list_projects", json!({})).await.unwrap();
        assert_eq!((projects.len(), distinct(&projects, "id").len()), (45, 45));
        assert_eq!(sent(&world, "list_projects", "cursor"), [json!(null), json!("cur_20"), json!("cur_40")]);

        world.inject(
            json!({ "tool": "list_pages", "result": { "items": [{ "id": "a" }], "next_cursor": "" } }),
        );
        assert_eq!(all_of(&exayard, "list_pages", json!({})).await.unwrap(), [json!({ "id": "a" })]);
    });
}

#[test]
fn a_truncated_result_is_flagged_and_a_walk_asks_for_less() {
    for text_only in [false, true] {
        run(Options { text_only, ..Options::default() }, async |world| {
            let exayard = connect(&world, NORTHSIDE).await.unwrap();
            let whole = call(&exayard, "search_products", json!({ "limit": 5 })).await.unwrap();
            let cut = call(&exayard, "search_products", json!({ "limit": 1000 })).await.unwrap();
            assert!(!whole.truncated && cut.truncated && cut.hint.unwrap().contains("smaller limit"));

            let products = all_of(&exayard, "search_products", json!({ "limit": 1000 })).await.unwrap();
            assert_eq!((products.len(), distinct(&products, "id").len()), (900, 900));
        });
    }
}

#[test]
fn a_page_that_stays_truncated_is_an_error_and_a_write_is_not_asked_again() {
    run(Options::default(), async |world| {
        let exayard = connect(&world, NORTHSIDE).await.unwrap();
        for (tool, limits) in [("list_projects", vec![4, 2, 1]), ("create_project", vec![4])] {
            let result = json!({ "items": [], "_truncated": true, "_hint": "Filter by status." });
            world.inject(json!({ "tool": tool, "result": result, "times": 10 }));
            let error = all_of(&exayard, tool, json!({ "limit": 4 })).await.unwrap_err();
            assert!(error.code == Code::TooLarge && error.message.ends_with("Filter by status."), "{error}");
            assert_eq!(sent(&world, tool, "limit"), limits);
        }
    });
}

#[test]
fn annotations_decide_a_tool_s_effect_and_its_name_fills_the_gaps() {
    run(Options::default(), async |world| {
        let client = connect(&world, NORTHSIDE).await.unwrap().client();
        // Until the tools are listed, an annotation may yet contradict the name.
        assert_eq!(client.effect_of("get_project").0, Effect::Write);
        client.list(List::Tools, &CallOptions::default()).await.unwrap();
        let annotated = [
            ("level_quotes", Effect::Read, false),
            ("export_document", Effect::Write, false),
            ("archive_project", Effect::Idempotent, true),
        ];
        let unlisted = [
            ("find_vendor", Effect::Read, false),
            ("rename_layer", Effect::Idempotent, false),
            ("cancel_bid", Effect::Idempotent, true),
            ("run_takeoff", Effect::Write, false),
            ("purge_files", Effect::Write, true),
        ];
        for (tool, effect, is_destructive) in annotated.into_iter().chain(unlisted) {
            assert_eq!(client.effect_of(tool), (effect, is_destructive), "{tool}");
        }
    });
}

#[test]
fn after_a_lost_reply_only_what_is_safe_is_sent_again() {
    let project = "prj_northside_1";
    let cases = [
        ("level_quotes", json!({ "projectId": project }), 2, Ok(())),
        ("update_project", json!({ "projectId": project, "name": "Depot" }), 2, Ok(())),
        ("create_project", json!({ "name": "Depot" }), 1, Err((Code::Network, true))),
    ];
    for (tool, arguments, requests, expected) in cases {
        run(Options::default(), async move |world| {
            let exayard = connect(&world, NORTHSIDE).await.unwrap();
            world.inject(json!({ "tool": tool, "drop": true, "afterRun": true }));
            let outcome = call(&exayard, tool, arguments).await;
            assert_eq!(outcome.map(drop).map_err(|error| (error.code, error.outcome_unknown)), expected);
            assert_eq!(world.arrivals(tool).len(), requests, "{tool}");
        });
    }
}

#[test]
fn a_write_is_sent_again_after_the_wait_that_a_rate_limit_asks_for() {
    run(Options::default(), async |world| {
        let exayard = connect(&world, NORTHSIDE).await.unwrap();
        world.inject(json!({ "tool": "create_project", "status": 429, "retryAfter": 30 }));
        call(&exayard, "create_project", json!({ "name": "Depot" })).await.unwrap();
        let [refused, accepted] = world.arrivals("create_project").try_into().unwrap();
        assert!((30_000..31_000).contains(&(accepted - refused)));
        assert_eq!(world.0.network.carried_out.borrow().len(), 1);
    });
}
