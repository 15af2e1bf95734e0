//! A conversation with an agent or a Live agent: new, or continued.

use leptos::html::Div;
use leptos::prelude::*;

use super::history::{Address, Peer, State, Turn};
use super::turn::{self, TurnActions};
use super::{menu, runs};
use crate::account::Account;
use crate::browser::new_id;
use crate::browser::route::{self, Route};
use crate::storage::{Live, drafts::Draft};
use crate::ui::{self, Composer};

const TURNS_PER_PAGE: usize = 20;

/// What differs between the kinds of peer.
pub struct Setting {
    pub peer: Signal<Peer>,
    /// Shown until the first message.
    pub introduction: Option<AnyView>,
    pub can_send: Signal<bool>,
    pub max_characters: Option<usize>,
    /// A line under the composer about who pays and who can read.
    pub small_print: &'static str,
}

pub fn screen(account: Account, conversation_id: Option<&str>, setting: Setting) -> AnyView {
    let Setting { peer, introduction, can_send, max_characters, small_print } = setting;
    let (area, peer_id) = peer.with_untracked(|peer| (peer.kind.area(), peer.id.clone()));
    let is_new = conversation_id.is_none();
    let address =
        Address { connection: account.id(), id: conversation_id.map_or_else(new_id, str::to_owned) };
    let draft = Draft::new(&format!("{}/{area}/{}", address.connection, conversation_id.unwrap_or(&peer_id)));
    let turns = Live::<Turn>::new(address.turns_prefix());
    let (address, typed, draft) = (StoredValue::new(address), draft.text, StoredValue::new(draft));
    let conversation = Memo::new(move |_| account.conversations.get(&address.read_value().id));
    let last = Memo::new(move |_| turns.records.read().last().cloned());
    let unsent = Memo::new(move |_| last.get().filter(|(_, turn)| matches!(turn.state, State::NotSent(_))));
    let (pages_back, storing) = (RwSignal::new(0), RwSignal::new(false));
    let scroller = NodeRef::<Div>::new();

    // A message that was not sent returns to the box.
    ui::effect(move || {
        if let Some((_, turn)) = unsent.get().filter(|_| typed.read_untracked().is_empty()) {
            typed.set(turn.question);
        }
    });
    ui::effect(move || {
        ui::set_title(&conversation.get().map_or_else(|| peer.get().name, |conversation| conversation.title))
    });

    let held = Signal::derive(move || {
        let waiting =
            conversation.read().as_ref().is_some_and(|conversation| conversation.open_turn.is_some());
        waiting || storing.get() || !can_send.get() || !(is_new || conversation.read().is_some())
    });
    let send = Callback::new(move |question: String| {
        if held.get_untracked() {
            return;
        }
        let (address, peer, draft) = (address.get_value(), peer.get_untracked(), draft.get_value());
        let here = Route::to(&[area, &peer.id, &address.id]);
        let replaces = unsent.get_untracked().filter(|(_, turn)| turn.question == question).map(|(id, _)| id);
        let from_box = typed.read_untracked().trim() == question;
        // The draft goes only once the turn is stored, so the text is always in one of them.
        let stored = move || {
            if from_box {
                draft.clear();
            }
            if storing.try_set(false).is_none() && is_new {
                here.replace();
            }
        };
        storing.set(true);
        pages_back.set(0);
        scroller.get_untracked().inspect(|scroller| scroller.set_scroll_top(0));
        runs::ask(account, address, runs::Question { peer, text: question, replaces }, stored);
    });
    let check = Callback::new(move |turn| runs::look_again(account, address.get_value(), turn));
    let actions = TurnActions {
        account,
        peer,
        conversation,
        last: Memo::new(move |_| last.get().map(|(id, _)| id)),
        send,
        check,
    };

    let shown = move || {
        let all = turns.records.read();
        let page: Vec<_> = all
            .iter()
            .rev()
            .skip(pages_back.get() * TURNS_PER_PAGE)
            .take(TURNS_PER_PAGE)
            .map(|(id, _)| id.clone())
            .collect();
        page.into_iter().rev()
    };
    let show_turn = move |id: String| {
        let key = id.clone();
        turn::turn(id, Memo::new(move |_| turns.get(&key)), actions)
    };
    let turn_page = move |to: usize, scroll_top| {
        pages_back.set(to);
        request_animation_frame(move || {
            scroller
                .try_get_untracked()
                .flatten()
                .iter()
                .for_each(|scroller| scroller.set_scroll_top(scroll_top))
        });
    };
    let earlier = move || {
        let back = pages_back.get() + 1;
        (turns.records.read().len() > back * TURNS_PER_PAGE)
            .then(|| ui::button("back", "Earlier messages", move || turn_page(back, 0)))
    };
    let later = move || {
        pages_back
            .get()
            .checked_sub(1)
            .map(|back| ui::button("next", "Later messages", move || turn_page(back, -i32::MAX)))
    };
    let missing = move || {
        let advice = "Conversations are kept in the browser where they were held. This one was deleted, or held elsewhere.";
        (!is_new && account.conversations.loaded.get() && conversation.read().is_none())
            .then(|| ui::empty("agents", "This conversation is not here", advice))
    };
    let title = move || {
        ui::name(
            &conversation.get().map_or_else(|| "New conversation".into(), |conversation| conversation.title),
        )
    };
    let exists = Memo::new(move |_| conversation.read().is_some());
    let fresh = route::href(&[area, &peer_id]);
    let menu = move || {
        exists.get().then(|| view! {
            <a class="button quiet square" href=fresh.clone() aria-label="New conversation" title="New conversation">{ui::icon("plus")}</a>
            {menu::menu(address.get_value(), conversation, account.is_simulated())}
        })
    };
    let composer = Composer {
        placeholder: "Write a message…".into(),
        text: typed,
        max_characters,
        held,
        input: NodeRef::new(),
        intercept: None,
        send,
    };
    view! {
        <div class="chat">
            <header class="row">
                <a class="button quiet square" href=route::href(&[area]) aria-label="Back">{ui::icon("back")}</a>
                <div class="lines">
                    <h1 class="clip">{ui::live(title)}</h1>
                    <p class="clip muted small">{ui::live(move || ui::name(&peer.read().name))}</p>
                </div>
                <div class="actions fixed">{ui::live(menu)}</div>
            </header>
            <div class="thread" node_ref=scroller tabindex="0" role="log" aria-label="Messages">
                <div>
                    {introduction}{ui::live(missing)}{ui::live(earlier)}
                    <For each=shown key=String::clone children=show_turn />
                    {ui::live(later)}
                </div>
            </div>
            <footer>{ui::composer(composer)}<p class="muted small">{small_print}</p></footer>
        </div>
    }
    .into_any()
}
