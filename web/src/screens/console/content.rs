//! MCP's content blocks: text, images, sound and resources.

use endue_core::Json as _;
use leptos::prelude::*;

use crate::platform::Json;
use crate::platform::files::download_url;
use crate::platform::route;
use crate::state::connections::Server;
use crate::ui::{self, Tone, text, viewers};

const BLOCKS_PER_PAGE: usize = 20;

/// A tool's `content`, a prompt's `messages` or a resource's `contents`.
pub fn all(server: Server, result: &Json) -> AnyView {
    let Some(parts) =
        result.any_field(&["content", "messages", "contents"]).filter(|parts| parts.count() > 0)
    else {
        return viewers::json_tree(&result.to_json_text());
    };
    ui::paged(parts.count(), BLOCKS_PER_PAGE, move |range| {
        let part = |part: Json| match (part.text("role"), part.field("content")) {
            (Some(role), Some(content)) => view! {
                <div class="card">
                    <div>{ui::badge(Tone::Violet, &text::humanized(&role))}</div>
                    {block(server, &content)}
                </div>
            }
            .into_any(),
            _ => block(server, &part),
        };
        range.filter_map(|index| parts.at(index)).map(part).collect_view().into_any()
    })
}

fn block(server: Server, block: &Json) -> AnyView {
    let shown = match block.text("type").as_deref() {
        Some("text") => block.text("text").map(|text| viewers::markdown(&text)),
        Some("image" | "audio") => block.text("data").map(|data| media(block, &data)),
        Some("resource") => block.field("resource").and_then(|embedded| resource(&embedded)),
        Some("resource_link") => block.text("uri").map(|uri| {
            let (href, name) = (
                route::href(&["console", &server.id(), "resources", &uri]),
                block.text("name").unwrap_or_default(),
            );
            ui::list(vec![ui::list_row(href, "file", &name, &uri, ().into_any())])
        }),
        Some(_) => None,
        None => resource(block),
    };
    shown.unwrap_or_else(|| viewers::json_tree(&block.to_json_text()))
}

fn resource(resource: &Json) -> Option<AnyView> {
    let uri = resource.text("uri")?;
    let body = match resource.text("text") {
        Some(text) => viewers::text_file(&uri, &resource.text("mimeType").unwrap_or_default(), text),
        None => media(resource, &resource.text("blob")?),
    };
    Some(
        view! {
            <p class="muted small mono">{ui::name(&uri)}</p>
            {body}
        }
        .into_any(),
    )
}

fn media(block: &Json, base64: &str) -> AnyView {
    let kind = block.text("mimeType").unwrap_or_default();
    let (family, subtype) = kind.split_once('/').unwrap_or_default();
    let address = format!("data:{kind};base64,{base64}");
    let player = match family {
        "image" => viewers::image(address, "An image that the server sent"),
        "audio" => view! { <audio controls src=address /> }.into_any(),
        _ => ().into_any(),
    };
    let name = block
        .text("uri")
        .and_then(|uri| text::non_blank(uri.rsplit('/').next()?))
        .unwrap_or_else(|| format!("result.{subtype}"));
    let about = format!("{kind} · {}", text::bytes(base64.trim_end_matches('=').len() as u64 * 3 / 4));
    let bytes = format!("data:application/octet-stream;base64,{base64}");
    view! {
        {player}
        <div class="row">
            <span class="muted small">{ui::name(&about)}</span>
            {ui::quiet_button("download", "Download", move || download_url(&name, &bytes))}
        </div>
    }
    .into_any()
}
