use endue_core::endue::{audit, links, tools};
use serde_json::{Value, json};

#[test]
fn the_declared_inputs_match_endues_catalog() {
    let published = std::env::var("ENDUE_CATALOG").ok().map(|path| std::fs::read_to_string(path).unwrap());
    for catalog in
        published.as_deref().into_iter().chain([include_str!("../fixtures/endue-constraints.json")])
    {
        let catalog: Value = serde_json::from_str(catalog).unwrap();
        assert_eq!(audit::tools(&catalog), [""; 0]);
        let names: Vec<_> =
            catalog.as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect();
        assert_eq!(names, tools::ALL.iter().map(|spec| spec.name).collect::<Vec<_>>());
    }
}

#[test]
fn the_audit_finds_a_changed_limit_and_a_renamed_member() {
    let mut schema: Value = tools::named("get_space").unwrap().input_schema();
    schema["properties"]["space_id"]["maxLength"] = json!(80);
    assert_eq!(
        audit::tools(&json!([{ "name": "get_space", "inputSchema": schema }])),
        ["get_space.properties.space_id.maxLength is 80, and is declared as 64"]
    );
    assert_eq!(
        audit::result("list_agents", &json!({ "agents": ["secret"] })),
        ["list_agents.items is missing", "list_agents.agents is not declared"]
    );
}

#[test]
fn a_site_is_found_in_whatever_is_pasted() {
    let site = |handle: &str, post: Option<&str>| Some((handle.into(), post.map(Into::into)));
    assert_eq!(links::parse_site(" @City-Garden\n"), site("city-garden", None));
    assert_eq!(
        links::parse_site("https://notes.endue.space/posts/%ED%95%9C/?a=1#b"),
        site("notes", Some("한"))
    );
    assert_eq!(links::parse_site("https://notes.example.com/x"), None);
    assert_eq!(links::studio("../x?y"), "https://endue.ai/agent/%2E%2E%2Fx%3Fy/studio");
}
