//! One file, in the viewer that suits it.

use leptos::prelude::*;

use super::folder_href;
use super::reading::Reading;
use crate::platform::files::{download_text, download_url};
use crate::platform::route;
use crate::state::account::Account;
use crate::state::outputs::{Content, Details, File, folder_and_name};
use crate::ui::{self, Page, text, viewers};

pub fn name_of(details: &Details) -> String {
    details.path.as_deref().map_or("File", |path| folder_and_name(path).1).to_owned()
}

pub fn screen(account: Account, id: &str) -> AnyView {
    let reading = Reading::start(account, id);
    let title = Signal::derive(move || name_of(&reading.details()));
    let about = Signal::derive(move || {
        let Details { path, content_type, size, .. } = reading.details();
        let parts = [
            path.map(|path| folder_and_name(&path).0.to_owned()),
            text::non_blank(&content_type),
            size.map(text::bytes),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    });
    let edit = route::href(&["outputs", id, "edit"]);
    let actions = move || reading.file.get().map(|file| actions(file, edit.clone()));
    view! {
        <Page title=title about=about back=("All files", folder_href("/")) actions=actions.into_any()>
            {reading.view(content)}
        </Page>
    }
    .into_any()
}

fn actions(File { details, content }: File, edit: String) -> AnyView {
    let name = name_of(&details);
    let own = match content {
        Content::Text(text) => view! {
            {ui::button("download", "Download", move || download_text(&name, &text))}
            <a class="button" href=edit>
                {ui::icon("edit")}
                "Edit"
            </a>
        }
        .into_any(),
        Content::Image(address) => ui::button("download", "Download", move || download_url(&name, &address)),
        Content::Other(_) => ().into_any(),
    };
    (own, details.url.map(|url| ui::external_link("Open in Endue", &url))).into_any()
}

fn content(File { details, content }: File) -> AnyView {
    match content {
        Content::Text(text) => {
            viewers::text_file(details.path.as_deref().unwrap_or_default(), &details.content_type, text)
        }
        Content::Image(address) => viewers::image(address, &name_of(&details)),
        Content::Other(result) if details.path.is_none() || details.content_type.starts_with("text/") => {
            viewers::unexpected(&result)
        }
        Content::Other(result) => {
            let why = "Endue sends only text and small images to other apps. Open it in Endue to read or \
                 download it.";
            (ui::empty("file", "This file opens in Endue", why), viewers::details("Details", &result, false))
                .into_any()
        }
    }
}
