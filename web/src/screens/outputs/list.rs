use endue_core::endue::results::{Output, OutputList};
use endue_core::endue::tools::ListOutputs;
use leptos::prelude::*;
use std::collections::BTreeSet;

use super::folder_href;
use crate::platform::files::read_text;
use crate::platform::route::{self, Route};
use crate::screens::shared::agent_choices;
use crate::screens::shared::saving;
use crate::state::account::Account;
use crate::state::outputs::folder_and_name;
use crate::ui::viewers::{self, Format};
use crate::ui::{self, Page, Write, text};

const PER_PAGE: usize = 50;

pub fn screen(account: Account) -> AnyView {
    let (typed, words) = (route::param("q"), route::settled_param("q"));
    let (folder, agent, page) = (route::param("path"), route::param("agent"), route::page());
    let files = account.load(move || ListOutputs {
        query: text::non_blank(&words.read()),
        path: text::non_blank(&folder.read()),
        agent_id: text::non_blank(&agent.read()),
        page: Some(page.get() as u64),
        limit: Some(PER_PAGE as u64),
    });
    // Endue lists files and not folders, so these are the folders of all the files seen so far.
    let paths = Memo::new(move |seen: Option<&BTreeSet<String>>| {
        let listed = files.get().and_then(|list| list.items()).unwrap_or_default();
        let folders = listed.into_iter().filter_map(|file| Some(folder_and_name(&file.path()?).0.to_owned()));
        let mut seen = seen.cloned().unwrap_or_default();
        seen.extend(folders);
        seen
    });
    let show = move |list: OutputList| {
        let is_filtered = [words, folder, agent].iter().any(|filter| !filter.read().is_empty());
        let (listed, page) = (list.items().map_or(0, |items| items.len()), page.get());
        let rows = viewers::items_or_unexpected(&list, list.items(), row, |rows| {
            match (rows.is_empty(), is_filtered || page > 1) {
                (false, _) => ui::list(rows),
                (true, true) => {
                    ui::empty("search", "No files match", "Try other words, another agent or another folder.")
                }
                (true, false) => ui::empty(
                    "folder",
                    "No outputs yet",
                    "Files that your agents save appear here. You can also write or upload one.",
                ),
            }
        });
        let pages = list.total().map(|total| (total as usize).div_ceil(PER_PAGE));
        let has_next = pages.map_or(listed == PER_PAGE, |pages| page < pages);
        (rows, ui::pager(page, pages, has_next, Callback::new(route::set_page))).into_any()
    };

    let (upload, uploaded, saving) =
        (Write::default(), StoredValue::new((String::new(), String::new())), RwSignal::new(false));
    let take = move |file: web_sys::File| {
        let path = format!("{}/{}", folder.get().trim_end_matches('/'), file.name());
        upload.run(async move {
            uploaded.try_set_value((path, read_text(&file, saving::MAX_BYTES).await?));
            saving.try_set(true);
            Ok(())
        });
    };
    let new_file = move || Route::to(&["outputs", "new"]).with("path", &folder.read()).href();
    let actions = view! {
        {ui::file_button("Upload", take)}
        <a class="button primary" href=new_file>
            {ui::icon("plus")}
            "New file"
        </a>
    };
    view! {
        <Page
            title="Outputs"
            about="Files that you and your agents have saved, newest first."
            actions=actions.into_any()
        >
            {upload.failure()}
            <div class="toolbar">
                {ui::search_box("Search files", typed, |typed| route::set_filter("q", &typed))}
                {ui::select(
                    "Saved by",
                    agent_choices(account.owners_agents(), "Saved by anyone"),
                    agent,
                    |id| route::set_filter("agent", &id),
                )}
            </div>
            {ui::reactive(move || folders(&folder.read(), &paths.read()))}
            {files.view("Loading files…", show)}
            {saving::save_dialog(account, saving, move || uploaded.get_value())}
        </Page>
    }
    .into_any()
}

/// The way up from `current`, and the ways down.
fn folders(current: &str, seen: &BTreeSet<String>) -> AnyView {
    let mut here = String::from("/");
    let mut trail = vec![view! { <a class="button quiet" href=folder_href("/")>"All files"</a> }.into_any()];
    for name in current.split('/').filter(|name| !name.is_empty()) {
        here = format!("{here}{name}/");
        trail.push(
            view! {
                {ui::icon("next")}
                <a class="button quiet" href=folder_href(&here)>
                    {ui::name(name)}
                </a>
            }
            .into_any(),
        );
    }
    let mut below: Vec<_> =
        seen.iter().filter_map(|folder| Some(folder.strip_prefix(&here)?.split_once('/')?.0)).collect();
    below.dedup();
    let link = |name: &str| {
        view! {
            <a class="button" href=folder_href(&format!("{here}{name}/"))>
                {ui::icon("folder")}
                {ui::name(name)}
            </a>
        }
    };
    view! {
        <nav class="row wrap" aria-label="Folders">
            {(trail.len() > 1).then(|| view! { <div class="crumbs">{trail}</div> })}
            {below.into_iter().map(link).collect_view()}
        </nav>
    }
    .into_any()
}

fn row(file: &Output) -> Option<AnyView> {
    let path = file.path()?;
    let (folder, name) = folder_and_name(&path);
    let detail = file
        .description()
        .map_or_else(|| folder.to_owned(), |description| format!("{folder} · {description}"));
    let size = view! { <span class="muted small wide-only">{file.size_bytes().map(text::bytes)}</span> };
    let end = view! {
        {size}
        <span class="when">{ui::timestamp(file.updated_at())}</span>
    };
    let mark = Format::of(&path, &file.content_type().unwrap_or_default()).icon();
    Some(ui::list_row(route::href(&["outputs", &file.output_id()?]), mark, name, &detail, end.into_any()))
}
