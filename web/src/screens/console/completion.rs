//! Asking a server what an argument of a prompt or a resource could be.

use endue_core::{CallOptions, Json as _};
use leptos::prelude::*;
use serde::Serialize;
use std::sync::Arc;

use crate::platform::{Uncopied, to_json};
use crate::state::calls::Section;
use crate::state::connections::Server;
use crate::ui::schema_form::{Completer, Document};

/// The `params` of `completion/complete`.
#[derive(Serialize)]
struct Params<'a> {
    #[serde(rename = "ref")]
    reference: &'a Reference,
    argument: Argument,
    context: Context,
}

#[derive(Serialize)]
#[serde(tag = "type")]
enum Reference {
    #[serde(rename = "ref/prompt")]
    Prompt { name: String },
    #[serde(rename = "ref/resource")]
    Resource { uri: String },
}

#[derive(Serialize)]
struct Argument {
    name: String,
    value: String,
}

#[derive(Serialize)]
struct Context {
    #[serde(skip_serializing_if = "Option::is_none")]
    arguments: Option<Uncopied>,
}

pub fn completer(server: Server, section: Section, key: &str, document: Document) -> Option<Completer> {
    let reference = match section {
        _ if !server.session()?.offers("completions") => return None,
        Section::Tools => return None,
        Section::Prompts => Reference::Prompt { name: key.into() },
        Section::Resources => Reference::Resource { uri: key.into() },
    };
    Some(Arc::new(move |name, value| {
        let context = Context { arguments: document.value.get_untracked().map(Uncopied::from) };
        let params = to_json(&Params { reference: &reference, argument: Argument { name, value }, context });
        // Suggestions are a courtesy. A failure shows under Traffic.
        let values = async move {
            server.session()?.client.complete(params, &CallOptions::default()).await.ok()?.field("values")
        };
        Box::pin(async move {
            values
                .await
                .into_iter()
                .flat_map(|values| values.items())
                .map(|value| value.to_plain_text())
                .collect()
        })
    }))
}
