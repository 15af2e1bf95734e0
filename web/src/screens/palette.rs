//! The command palette: Ctrl+K or ⌘K, a few letters, Enter.

use leptos::ev::{self, KeyboardEvent};
use leptos::prelude::*;

use crate::platform::route::Route;
use crate::state::account::Account;
use crate::state::calls::Section;
use crate::state::connections::Connections;
use crate::ui::{self, text};

const MAX_SHOWN: usize = 12;
const SHORTCUTS: [(&str, &[&str]); 4] = [
    ("Account", &["account"]),
    ("Inbox", &["spaces", "inbox"]),
    ("New file", &["outputs", "new"]),
    ("Add a connection", &["connections", "new"]),
];

#[derive(Clone, PartialEq)]
struct Command {
    title: String,
    detail: String,
    to: Route,
}

fn commands(connections: Connections, account: Account, areas: &[(&str, &str)]) -> Vec<Command> {
    let mut all = Vec::new();
    let mut add = |title: &str, detail: &str, path: &[&str]| {
        all.push(Command { title: title.into(), detail: detail.into(), to: Route::to(path) })
    };
    areas.iter().for_each(|(label, path)| add(label, "Area", &[path]));
    SHORTCUTS.iter().for_each(|(title, path)| add(title, "Screen", path));
    connections.all().iter().for_each(|(id, connection)| add(&connection.name, "Console", &["console", id]));
    for (id, conversation) in account.threads.conversations.records.read().iter().rev() {
        add(
            &conversation.title,
            &conversation.peer.name,
            &[conversation.peer.kind.area(), &conversation.peer.id, id],
        );
    }
    for server in connections.servers() {
        let name = server.connection().map(|connection| connection.name).unwrap_or_default();
        for section in [Section::Tools, Section::Prompts, Section::Resources] {
            let detail = format!("{name} {}", section.path());
            server.items(section).iter().for_each(|item| {
                add(&item.title, &detail, &["console", &server.id(), section.path(), &item.key])
            });
        }
    }
    all
}

/// The button that opens the palette, and the palette. Each of the `areas` is a label and a path.
pub fn palette(
    connections: Connections,
    account: Account,
    areas: Vec<(&'static str, &'static str)>,
) -> AnyView {
    let open = RwSignal::new(false);
    let shortcut = window_event_listener(ev::keydown, move |event| {
        if (event.ctrl_key() || event.meta_key()) && event.code() == "KeyK" {
            event.prevent_default();
            open.set(true);
        }
    });
    on_cleanup(move || shortcut.remove());
    view! {
        <button class="item jump" aria-keyshortcuts="Control+K Meta+K" on:click=move |_| open.set(true)>
            {ui::icon("search")}
            <span class="grow">"Go to"</span>
            <kbd class="small" aria-hidden="true">
                "Ctrl K"
            </kbd>
        </button>
        {ui::dialog("Go to", open, move || chooser(commands(connections, account, &areas), open))}
    }
    .into_any()
}

fn chooser(all: Vec<Command>, open: RwSignal<bool>) -> AnyView {
    let (words, chosen) = (RwSignal::new(String::new()), RwSignal::new(0));
    let found = Memo::new(move |_| {
        let words = words.get().trim().to_lowercase();
        let matching = all.iter().filter(|command| text::matches(&words, &[&command.title, &command.detail]));
        let (starting, others): (Vec<_>, Vec<_>) =
            matching.partition(|command| command.title.to_lowercase().starts_with(&words));
        starting.into_iter().chain(others).take(MAX_SHOWN).cloned().collect::<Vec<_>>()
    });
    let go = move |index: usize| {
        if let Some(command) = found.get_untracked().get(index) {
            open.set(false);
            command.to.go();
        }
    };
    let on_key = move |event: KeyboardEvent| {
        let (count, index) = (found.read().len().max(1), chosen.get());
        match event.key().as_str() {
            _ if event.is_composing() => return,
            "ArrowDown" => chosen.set((index + 1) % count),
            "ArrowUp" => chosen.set((index + count - 1) % count),
            "Enter" => go(index),
            _ => return,
        }
        event.prevent_default();
    };
    let on_input = move |event| {
        words.set(event_target_value(&event));
        chosen.set(0);
    };
    let option = move |(index, command): (usize, Command)| {
        view! {
            <li
                class="item"
                role="option"
                id=format!("command-{index}")
                aria-selected=move || (chosen.get() == index).to_string()
                on:click=move |_| go(index)
            >
                <span class="clip grow">{ui::name(&command.title)}</span>
                <span class="clip muted small">{ui::name(&command.detail)}</span>
            </li>
        }
    };
    view! {
        <input
            class="input"
            role="combobox"
            aria-label="Screen, conversation or tool"
            placeholder="Screen, conversation or tool"
            autocomplete="off"
            aria-expanded="true"
            aria-controls="commands"
            aria-activedescendant=move || format!("command-{}", chosen.get())
            on:input=on_input
            on:keydown=on_key
        />
        <ul class="stack tight" id="commands" role="listbox" aria-label="Places">
            {ui::reactive(move || found.get().into_iter().enumerate().map(option).collect_view().into_any())}
        </ul>
        <p class="muted small" role="status">
            {ui::reactive(move || {
                if found.read().is_empty() {
                    "Nothing has that name."
                } else {
                    "↑ ↓ to choose, Enter to go"
                }
            })}
        </p>
    }
    .into_any()
}
