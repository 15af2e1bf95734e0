//! A room's latest messages, or those of one of its threads.

use endue_core::endue::conversation::{self, Recipient};
use endue_core::endue::results::{Message, Room, Space};
use endue_core::endue::tools::{GetSpace, PostToRoom};
use leptos::prelude::*;

use super::mentions::Mentions;
use super::{RoomAddress, start_work};
use crate::platform::route::{self, Route};
use crate::screens::shared::delivery::Delivery;
use crate::state::account::{self, Account};
use crate::state::messages::{MessageDraft, Thread};
use crate::ui::{self, Composer, Tone, text, viewers};

/// A DID may make 60 requests a minute, and the inbox needs some of them.
const REFRESH_MS: i32 = 4000;
const MAX_MESSAGES: usize = 100;

pub fn screen(account: Account, address: RoomAddress) -> AnyView {
    let (back, whole_room) = (
        route::href(&["spaces", &address.space_id]),
        Route::to(&["spaces", &address.space_id, &address.room_id]),
    );
    let RoomAddress { space_id, room_id } = address.clone();
    let posts = Delivery::new(Thread::to(account.threads, Recipient::Room { space_id, room_id }));
    let (address, whole_room, thread) =
        (StoredValue::new(address), StoredValue::new(whole_room), route::param("thread"));
    let space = account.load(move || GetSpace { space_id: address.read_value().space_id.clone() });
    space.refresh_every(REFRESH_MS);
    let (start_button, starting_work) =
        start_work::button_and_progress(account, address.get_value(), space.as_of());
    posts.on_arrival(move || space.refresh());
    let room = Memo::new(move |_| {
        space
            .get()?
            .rooms()?
            .into_iter()
            .find(|room| room.room_id().as_ref() == Some(&address.read_value().room_id))
    });

    let title = Memo::new(move |_| {
        let name = room.read().as_ref().and_then(Room::name).unwrap_or_else(|| "Room".into());
        if thread.read().is_empty() { name } else { format!("Thread in {name}") }
    });
    ui::effect(move || ui::set_title(&title.read()));
    let topic = move || room.read().as_ref().and_then(Room::topic).map(|topic| ui::name(&topic));
    let show = move |space: Space| {
        ui::reactive(move || messages(&space, room.get(), &thread.read(), &whole_room.read_value()))
    };
    let leave_thread = move || {
        (!thread.read().is_empty()).then(|| {
            view! {
                <a class="button quiet" href=whole_room.read_value().href()>
                    {ui::icon("back")}
                    "Back to the room"
                </a>
            }
        })
    };
    let writing = move || {
        let thread_id = text::non_blank(&thread.read());
        untrack(|| post_form(account, address.get_value(), thread_id, posts, room))
    };
    view! {
        <div class="chat">
            <header class="row">
                <a class="button quiet square" href=back aria-label="Space">
                    {ui::icon("back")}
                </a>
                <div class="lines">
                    <h1 class="clip">{ui::reactive(move || ui::name(&title.read()))}</h1>
                    <p class="clip muted small">{ui::reactive(topic)}</p>
                </div>
                {start_button}
            </header>
            <div class="thread" tabindex="0" role="region" aria-label="Messages">
                <div>
                    {space.view("Loading the room…", show)}{posts.pending(space.as_of(), pending_post)}
                    {starting_work}
                </div>
            </div>
            <footer>
                <div class="actions">{ui::reactive(leave_thread)}</div>
                {ui::reactive(writing)}
            </footer>
        </div>
    }
    .into_any()
}

fn messages(space: &Space, room: Option<Room>, thread: &str, whole_room: &Route) -> AnyView {
    let with_text = |message: &Message| message.text().map(|_| message.clone());
    viewers::items_or_unexpected(space, room.and_then(|room| room.messages()), with_text, |mut messages| {
        messages.retain(|message| {
            thread.is_empty() || [message.thread_id(), message.message_id()].contains(&Some(thread.into()))
        });
        if messages.is_empty() {
            return ui::empty(
                "room",
                "No recent messages",
                "Endue gives only a room's latest messages. Write one below, and type @ to ask a member \
                 directly.",
            );
        }
        let latest = messages.iter().skip(messages.len().saturating_sub(MAX_MESSAGES));
        latest.map(|one| message(one, thread.is_empty().then_some(whole_room))).collect_view().into_any()
    })
}

/// Within `room`, a message links to its thread.
fn message(message: &Message, room: Option<&Route>) -> AnyView {
    let author = message.author();
    let name = author.as_ref().and_then(|author| author.name()).unwrap_or_else(|| "Unnamed".into());
    let kind =
        author.and_then(|author| author.kind()).map(|kind| ui::badge(Tone::Neutral, &text::humanized(&kind)));
    let thread = room.zip(message.thread_id()).map(|(room, id)| {
        view! {
            <div class="actions">
                <a class="button quiet" href=room.clone().with("thread", &id).href()>
                    {ui::icon("reply")}
                    "Open thread"
                </a>
            </div>
        }
    });
    let body = (viewers::markdown(&message.text().unwrap_or_default()), thread);
    ui::message(&name, (kind, ui::timestamp(message.created_at())).into_any(), body.into_any())
}

fn pending_post(post: &conversation::Message) -> AnyView {
    let place =
        post.extras.contains_key("thread_id").then(|| view! { <p class="muted small">"In a thread"</p> });
    view! {
        {place}
        <p class="typed" dir="auto">
            {post.text.clone()}
        </p>
    }
    .into_any()
}

fn post_form(
    account: Account,
    RoomAddress { space_id, room_id }: RoomAddress,
    thread_id: Option<String>,
    posts: Delivery,
    room: Memo<Option<Room>>,
) -> AnyView {
    let place =
        format!("{}/spaces/{space_id}/{room_id}/{}", account.id(), thread_id.as_deref().unwrap_or_default());
    let (draft, input) = (MessageDraft::new(&place).clear_once_in(posts.turns), NodeRef::new());
    let placeholder =
        if thread_id.is_some() { "Reply in this thread…" } else { "Write, or type @ to mention…" };
    let members = Signal::derive(move || room.read().as_ref().and_then(Room::members).unwrap_or_default());
    let mentions = Mentions::new(members, draft.text, input);
    let extras: serde_json::Map<_, _> =
        thread_id.map(|id| ("thread_id".into(), id.into())).into_iter().collect();
    posts.thread.read_value().adopt_attempt_v1(&place, draft, &|text| (text.into(), extras.clone()));
    let send = Callback::new(move |()| posts.send(draft, extras.clone()));
    let composer = ui::composer(Composer {
        placeholder: placeholder.into(),
        text: draft.text,
        max_characters: account::max_characters::<PostToRoom>("text"),
        held: false.into(),
        input,
        intercept: Some(Callback::new(move |event| mentions.on_key(&event))),
        send,
    });
    (mentions.view(), composer).into_any()
}
