//! One space: its rooms, the work started there, and its people.

use endue_core::endue::results::{Member, Room, Space};
use endue_core::endue::{links, tools::GetSpace};
use leptos::prelude::*;

use super::work;
use crate::platform::route;
use crate::state::account::Account;
use crate::ui::{self, Page, Tone, text, viewers};

pub fn screen(account: Account, space_id: &str) -> AnyView {
    let (started, in_endue) =
        (work::started_here(account, space_id), ui::external_link("Open in Endue", &links::space(space_id)));
    let id = StoredValue::new(space_id.to_owned());
    let space = account.load(move || GetSpace { space_id: id.get_value() });
    let title =
        Signal::derive(move || space.get().and_then(|space| space.name()).unwrap_or_else(|| "Space".into()));
    let goal = Signal::derive(move || {
        space.get().and_then(|space| space.goal().or(space.description())).unwrap_or_default()
    });
    let show = move |space: Space| {
        let rooms = viewers::items_or_unexpected(
            &space,
            space.rooms(),
            |room| row(&id.read_value(), room),
            |rows| {
                if rows.is_empty() {
                    ui::empty(
                        "room",
                        "You are in none of its rooms",
                        "Ask an admin of the space to add you to one.",
                    )
                } else {
                    ui::list(rows)
                }
            },
        );
        let people = space.people().map(|people| {
            view! {
                <section class="stack">
                    <h2>"People"</h2>
                    <ul class="cards">{people.iter().map(person).collect_view()}</ul>
                </section>
            }
        });
        view! {
            <section class="stack">
                <h2>"Rooms"</h2>
                {rooms}
            </section>
            {people}
        }
        .into_any()
    };
    view! {
        <Page
            title=title
            about=goal
            back=("Your spaces", route::href(&["spaces"]))
            actions=in_endue
            narrow=true
        >
            {space.view("Loading the space…", show)}
            {started}
        </Page>
    }
    .into_any()
}

fn row(space_id: &str, room: &Room) -> Option<AnyView> {
    let unread = room
        .unread_count()
        .filter(|count| *count > 0)
        .map(|count| ui::badge(Tone::Good, &format!("{count} unread")));
    let href = route::href(&["spaces", space_id, &room.room_id()?]);
    Some(ui::list_row(href, "room", &room.name()?, &room.topic().unwrap_or_default(), unread.into_any()))
}

fn person(person: &Member) -> AnyView {
    let name = person.name().unwrap_or_else(|| text::label_of(&person.0));
    let role = person.role().map(|role| ui::name(&text::humanized(&role)));
    view! {
        <li>
            <div class="row">
                {ui::avatar(&name)}
                <span class="lines">{ui::name(&name)}<span class="muted small">{role}</span></span>
            </div>
        </li>
    }
    .into_any()
}
