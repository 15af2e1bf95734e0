//! Writing a new file, and changing one.

use leptos::prelude::*;

use super::file::name_of;
use super::folder_href;
use super::reading::Reading;
use crate::platform::route;
use crate::platform::storage::drafts::Draft;
use crate::screens::shared::saving::{self, Change, Saver};
use crate::state::account::Account;
use crate::state::outputs::{Content, File};
use crate::ui::{self, Field, Page, Tone, text};

/// A text area takes over a second to lay out 900 KB, so a long text is edited a part at a time.
const PART_BYTES: usize = 30_000;

pub fn create(account: Account) -> AnyView {
    let place = format!("{}/outputs/new", account.id());
    let path = Draft::starting_from(&format!("{place}/path"), route::param("path").get());
    let [description, content] =
        ["description", "content"].map(|field| Draft::new(&format!("{place}/{field}")));
    let (typed_path, typed_description, typed) = (path.text, description.text, content.text);
    let saver =
        Saver::new(account, move || [&path, &description, &content].into_iter().for_each(Draft::settle));
    let save = move || {
        saver.create(Change {
            description: text::non_blank(&typed_description.read()),
            ..Change::new(&typed_path.read(), typed.get())
        })
    };
    view! {
        <Page title="New file" back=("All files", folder_href("/"))>
            <form class="stack" on:submit=ui::on_submit(save)>
                <div class="columns">
                    <Field
                        label="Path"
                        value=typed_path
                        placeholder="/reports/weekly.md"
                        hint=saving::PATH_HINT
                        required=true
                    />
                    <Field
                        label="Description"
                        value=typed_description
                        hint="Optional. One line, shown in Endue."
                        prose=true
                    />
                </div>
                {content_field(typed, Trigger::new())}
                {saver.write.failure()}
                <div class="row end">{saver.write.submit_button("Save")}</div>
            </form>
            {saver.review_dialog()}
        </Page>
    }
    .into_any()
}

pub fn edit(account: Account, id: &str) -> AnyView {
    let (reading, back) = (Reading::start(account, id), ("File", route::href(&["outputs", id])));
    let title = Signal::derive(move || format!("Edit {}", name_of(&reading.details())));
    let id = id.to_owned();
    let show = move |File { details, content }| match (details.path, content) {
        (Some(path), Content::Text(original)) => {
            form(account, id.clone(), path, details.content_type, original)
        }
        _ => ui::empty("file", "This file cannot be edited here", "Only text files can."),
    };
    view! {
        <Page title=title back=back>
            {reading.view(show)}
        </Page>
    }
    .into_any()
}

fn form(account: Account, id: String, path: String, content_type: String, original: String) -> AnyView {
    let place = format!("{}/outputs/{id}", account.id());
    // A text area knows only "\n", so a file's own line ends are put back when it is saved.
    let has_crlf = original.contains("\r\n");
    let unchanged = StoredValue::new(original.replace("\r\n", "\n"));
    let content = Draft::starting_from(&place, unchanged.get_value());
    let typed = content.text;
    let is_changed = Memo::new(move |_| *typed.read() != *unchanged.read_value());

    // A draft can be older than this page, so it keeps the fingerprint of the text that it began from.
    let loaded = saving::fingerprint(&original);
    let base = Draft::new(&format!("{place}/base"));
    let began_from = base.text;
    ui::effect(move || match is_changed.get() {
        true if began_from.read_untracked().is_empty() => began_from.set(loaded.clone()),
        true => {}
        false => began_from.set(String::new()),
    });

    let restored = RwSignal::new(is_changed.get());
    let replaced = Trigger::new();
    let discard = move || {
        replaced.notify();
        typed.set(unchanged.get_value());
        restored.set(false);
    };
    let restored = move || {
        restored.get().then(|| {
            ui::notice(
                Tone::Info,
                "These are your unsaved changes from before.",
                ui::button("trash", "Discard them", discard),
            )
        })
    };
    let saver = Saver::new(account, move || [&content, &base].into_iter().for_each(Draft::settle));
    let review = move || {
        let content = if has_crlf { typed.read().replace('\n', "\r\n") } else { typed.get() };
        saver.review(
            id.clone(),
            began_from.get(),
            Change {
                content_type: text::non_blank(&content_type),
                path: path.clone(),
                content,
                description: None,
            },
        );
    };
    view! {
        <form class="stack" on:submit=ui::on_submit(review)>
            {ui::reactive(restored)}
            {content_field(typed, replaced)}
            {saver.write.failure()}
            <div class="row end">
                <button class="button primary" disabled=move || !is_changed.get() || saver.write.is_running()>
                    "Review changes"
                </button>
            </div>
        </form>
        {saver.review_dialog()}
    }
    .into_any()
}

/// The field for `whole`. `replaced` says that it has been changed from outside.
fn content_field(whole: RwSignal<String>, replaced: Trigger) -> AnyView {
    let page = RwSignal::new(1usize);
    ui::reactive(move || {
        replaced.track();
        let text = whole.get_untracked();
        let parts = parts(&text);
        let number = page.get().min(parts.len());
        let (before, rest) = parts.split_at(number - 1);
        let (part, after) = rest.split_first().unwrap_or((&"", &[]));
        let (before, part, after) = (before.concat(), RwSignal::new(part.to_string()), after.concat());
        Effect::watch(
            move || part.get(),
            move |part, _, _| whole.set([&before, part.as_str(), &after].concat()),
            false,
        );
        let pager =
            ui::pager(number, Some(parts.len()), number < parts.len(), Callback::new(move |to| page.set(to)));
        view! {
            <div class="editor">
                <Field label="Content" value=part multiline=true />
            </div>
            {pager}
        }
        .into_any()
    })
}

/// The text, cut at line ends. There is always one part at least.
fn parts(mut text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    while let Some(line_end) = text.bytes().skip(PART_BYTES).position(|byte| byte == b'\n') {
        let Some((part, rest)) =
            text.split_at_checked(PART_BYTES + line_end + 1).filter(|(_, rest)| !rest.is_empty())
        else {
            break;
        };
        parts.push(part);
        text = rest;
    }
    parts.push(text);
    parts
}
