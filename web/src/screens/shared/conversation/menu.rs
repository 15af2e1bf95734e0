//! Rename, export and delete.

use endue_core::endue::conversation::History;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::export;
use crate::platform::files::download_text;
use crate::platform::route::Route;
use crate::state::messages::{Address, Conversation};
use crate::ui::{self, Field, text};

pub fn menu(address: Address, conversation: Memo<Option<Conversation>>, simulated: bool) -> AnyView {
    let address = StoredValue::new(address);
    let [renaming, exporting, deleting] = [(); 3].map(|()| RwSignal::new(false));

    let rename_form = move || {
        let title =
            RwSignal::new(conversation.get().map(|conversation| conversation.title).unwrap_or_default());
        let rename = move || {
            let Some(title) = text::non_blank(&title.read()) else { return };
            let address = address.get_value();
            spawn_local(
                async move { address.change(&|conversation| conversation.title = title.clone()).await },
            );
            renaming.set(false);
        };
        view! {
            <form class="stack" on:submit=ui::on_submit(rename)>
                <Field label="Title" value=title required=true prose=true />
                <div class="row end">
                    <button class="button primary">"Save"</button>
                </div>
            </form>
        }
        .into_any()
    };
    let export = move |extension: &'static str, write: fn(&Conversation, &History, bool) -> String| {
        let (Some(conversation), address) = (conversation.get_untracked(), address.get_value()) else {
            return;
        };
        spawn_local(async move {
            let turns = address.history().await;
            let name = format!("{}.{extension}", text::file_stem(&conversation.title));
            download_text(&name, &write(&conversation, &turns, simulated));
        });
        exporting.set(false);
    };
    let export_choice = move || {
        view! {
            <p class="muted">
                "Markdown is for reading. JSON also keeps times, states and the session's id."
            </p>
            <div class="row end">
                {ui::button("download", "Markdown", move || export("md", export::as_markdown))}
                {ui::button("download", "JSON", move || export("json", export::as_json))}
            </div>
        }
        .into_any()
    };
    let delete = Callback::new(move |()| {
        let address = address.get_value();
        spawn_local(async move { address.delete().await });
        conversation
            .get_untracked()
            .inspect(|conversation| Route::to(&[conversation.peer.kind.area()]).replace());
    });
    let consequence = "It will be removed from this browser for good. Endue keeps its own record, and a run in \
         progress goes on.";
    view! {
        {ui::icon_button("edit", "Rename", move || renaming.set(true))}
        {ui::icon_button("download", "Export", move || exporting.set(true))}
        {ui::icon_button("trash", "Delete", move || deleting.set(true))}
        {ui::dialog("Rename conversation", renaming, rename_form)}
        {ui::dialog("Export conversation", exporting, export_choice)}
        {ui::confirm("Delete this conversation?", consequence, "Delete", deleting, delete)}
    }
    .into_any()
}
