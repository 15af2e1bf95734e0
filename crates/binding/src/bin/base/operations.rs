//! What each of the TypeScript face's operations does.
//!
//! Engines compile a wasm function when it is first called. Each operation is a future of its own,
//! so that a first call does not pay for compiling the others.

use endue_binding::UNDEFINED;
use endue_core::endue::results::Turn;
use endue_core::endue::{self, Endue, Untyped, tools};
use endue_core::exayard::Exayard;
use endue_core::json::ToJson;
use endue_core::mcp::{List, ToolResult};
use endue_core::{CallOptions, Client, Effect, Json, LocalFuture, Result, error};
use endue_fetch::{Fetch, JsJson};

use crate::options::wait_options;

/// One call from JavaScript. What `name` names depends on the operation.
pub struct Order {
    pub operation: String,
    pub name: String,
    pub input: JsJson,
    pub options: JsJson,
    pub call: CallOptions<JsJson>,
}

type Work<'a> = LocalFuture<'a, Result<JsJson>>;

pub fn for_any_server<'a>(client: &'a Client<Fetch>, order: &'a Order) -> Work<'a> {
    let (name, input, call) = (order.name.as_str(), order.input.clone(), &order.call);
    match order.operation.as_str() {
        "call" => Box::pin(async { client.call(name, input, call).await.map(ToolResult::into_json) }),
        "tools" => Box::pin(client.list(List::Tools, call)),
        "prompts" => Box::pin(client.list(List::Prompts, call)),
        "resources" => Box::pin(client.list(List::Resources, call)),
        "templates" => Box::pin(client.list(List::ResourceTemplates, call)),
        "prompt" => Box::pin(client.prompt(name, input, call)),
        "read" => Box::pin(client.read_resource(name, call)),
        "complete" => Box::pin(client.complete(input, call)),
        "request" => Box::pin(client.request(name, input, Effect::Write, call)),
        _ => Box::pin(async {
            client.close().await;
            Ok(UNDEFINED)
        }),
    }
}

pub fn for_exayard<'a>(exayard: &'a Exayard<Fetch>, order: &'a Order) -> Option<Work<'a>> {
    let Order { name, input, call, .. } = order;
    Some(match order.operation.as_str() {
        "call" => {
            Box::pin(async { exayard.call(name, input.clone(), call).await.map(ToolResult::into_json) })
        }
        "capabilities" => Box::pin(exayard.capabilities()),
        "setOrganization" => {
            Box::pin(async { exayard.set_organization(input.text("id").as_deref(), call).await })
        }
        _ => return None,
    })
}

pub fn for_endue<'a>(endue: &'a Endue<Fetch>, order: &'a Order) -> Option<Work<'a>> {
    let (name, input, call) = (order.name.as_str(), order.input.clone(), &order.call);
    if order.operation == "tool" {
        return Some(Box::pin(async { endue.call_spec(spec(name)?, input, call).await }));
    }
    let wait = wait_options(&order.options, call);
    Some(match order.operation.as_str() {
        "ask" => Box::pin(async move { Ok(endue.ask(Untyped(input), &wait).await?.0) }),
        "wait" => Box::pin(async move { Ok(endue.wait(name, &wait).await?.0) }),
        "check" => Box::pin(async move {
            Ok(endue.check(name, &Turn(input), &wait).await?.map_or(UNDEFINED, |turn| turn.0))
        }),
        "waitForWork" => Box::pin(async move { Ok(endue.wait_for_work(Untyped(input), &wait).await?.0) }),
        "readText" => Box::pin(endue.read_text(name, call)),
        "readImage" => Box::pin(async {
            let image = endue.read_image(name, call).await?;
            Ok(JsJson::object()
                .with("bytes", JsJson(image.bytes.0))
                .with_some("content_type", image.content_type.to_json()))
        }),
        _ => return None,
    })
}

pub fn spec(name: &str) -> Result<&'static endue::Spec> {
    tools::named(name).ok_or_else(|| error!(InvalidInput, "Endue has no tool {name}."))
}
