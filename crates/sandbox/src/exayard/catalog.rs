//! Exayard's tools. Most of the first twelve names are real; every schema is assumed.

use serde_json::{Value, json};

use crate::context::Context;
use crate::schema::{self, Field, array, boolean, integer, string};

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Read,
    Update,
    Destroy,
    Create,
}

pub struct Tool {
    name: String,
    description: String,
    effect: Effect,
    pub input: Value,
}

impl Tool {
    fn new(name: &str, effect: Effect, description: &str, mut fields: Vec<Field>) -> Self {
        fields.push(string("organizationId").with("description", "The company to act in.").optional());
        Self { name: name.into(), description: description.into(), effect, input: schema::input(fields) }
    }

    pub fn is_read(&self) -> bool {
        self.effect == Effect::Read
    }

    pub fn listing(self) -> Value {
        let annotations = json!({
            "readOnlyHint": self.is_read(),
            "destructiveHint": self.effect == Effect::Destroy,
            "idempotentHint": self.effect != Effect::Create,
        });
        json!({ "name": self.name, "description": self.description, "inputSchema": self.input, "annotations": annotations })
    }
}

fn paged(filter: Field) -> Vec<Field> {
    vec![filter, integer("limit").range(1, 1000).default(20), string("cursor").optional()]
}

fn project() -> Field {
    string("projectId").with("description", "From list_projects.")
}

fn name() -> Field {
    string("name").length(1, 200)
}

fn modelled() -> [Tool; 12] {
    use Effect::{Create, Destroy, Read, Update};
    let status = string("status").one_of(&["active", "archived"]).optional();
    let trades = array("trades").with("items", json!({ "type": "string" })).optional();
    let format = string("format").one_of(&["pdf", "xlsx", "csv"]).default("pdf");
    [
        Tool::new("list_projects", Read, "Lists the company's projects.", paged(status)),
        Tool::new("get_project", Read, "Gives one project.", vec![project()]),
        Tool::new("create_project", Create, "Starts a project.", vec![name(), string("address").optional()]),
        Tool::new("update_project", Update, "Renames a project.", vec![project(), name()]),
        Tool::new("archive_project", Destroy, "Archives a project.", vec![project()]),
        Tool::new("list_pages", Read, "Lists a project's plan sheets.", paged(project())),
        Tool::new("add_plan_set", Create, "Adds drawings to a project.", vec![project(), string("fileUrl")]),
        Tool::new("propose_analysis", Create, "Proposes a takeoff of some trades.", vec![project(), trades]),
        Tool::new("get_takeoff_summary", Read, "Totals the measured quantities.", vec![project()]),
        // Its name fits no prefix, so only its annotations tell a client that it is a read.
        Tool::new("level_quotes", Read, "Compares the vendors' quotes.", vec![project()]),
        Tool::new(
            "export_document",
            Create,
            "Exports the estimate.",
            vec![project(), format, boolean("includePrices").default(true)],
        ),
        Tool::new("search_products", Read, "Searches the price book.", paged(string("query").optional())),
    ]
}

/// Tools that only make the catalog as long as the options ask.
fn padding() -> impl Iterator<Item = Tool> {
    const NOUNS: &str = "vendor labor_rate quote estimate bid webhook assessment file folder layer assembly markup \
                         contact trade cost_code template note task tag unit scale legend revision addendum \
                         alternate allowance exclusion invoice";
    const VERBS: [(&str, Effect); 4] = [
        ("get", Effect::Read),
        ("create", Effect::Create),
        ("update", Effect::Update),
        ("remove", Effect::Destroy),
    ];
    (1..).flat_map(|round| {
        NOUNS.split(' ').flat_map(move |noun| {
            VERBS.map(|(verb, effect)| {
                let name =
                    if round == 1 { format!("{verb}_{noun}") } else { format!("{verb}_{noun}_{round}") };
                let description =
                    format!("Stands in for a tool that would {verb} one {}.", noun.replace('_', " "));
                Tool::new(&name, effect, &description, vec![string("id").optional()])
            })
        })
    })
}

pub fn tools(cx: &Context) -> impl Iterator<Item = Tool> + use<> {
    let modelled = modelled();
    let more = cx.options.exayard_tools.saturating_sub(modelled.len());
    modelled.into_iter().chain(padding().take(more))
}

pub fn find(cx: &Context, name: &str) -> Option<Tool> {
    tools(cx).find(|tool| tool.name == name)
}
