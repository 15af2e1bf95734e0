//! A conversation with an agent or a Live agent: new, or continued.

use leptos::html::{Div, Textarea};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{menu, turn};
use crate::platform::route::{self, Route};
use crate::screens::shared::delivery::Delivery;
use crate::state::account::Account;
use crate::state::messages::{MessageDraft, Peer, Thread};
use crate::ui::{self, Composer};

const TURNS_PER_PAGE: usize = 20;

/// What differs between the kinds of peer.
pub struct PeerOptions {
    pub peer: Signal<Peer>,
    /// Shown until the first message.
    pub introduction: Option<AnyView>,
    pub can_send: Signal<bool>,
    pub max_characters: Option<usize>,
    /// A line under the composer about who pays and who can read.
    pub small_print: &'static str,
}

pub fn screen(account: Account, conversation_id: Option<&str>, options: PeerOptions) -> AnyView {
    let PeerOptions { peer, introduction, can_send, max_characters, small_print } = options;
    let (area, peer_id) = peer.with_untracked(|peer| (peer.kind.area(), peer.id.clone()));
    let is_new = conversation_id.is_none();
    let draft =
        MessageDraft::new(&format!("{}/{area}/{}", account.id(), conversation_id.unwrap_or(&peer_id)));
    let thread_at = move |id: &str| Thread::new(account.threads, id, peer.read_untracked().recipient());
    // A new conversation takes the id of its first message.
    let id = StoredValue::new(conversation_id.unwrap_or_default().to_owned());
    let delivery = Delivery::new(thread_at(&id.read_value()));
    let (history, input) = (delivery.turns.history, NodeRef::new());
    let conversation = Memo::new(move |_| account.threads.conversations.get(&id.read_value()));
    let is_here = Memo::new(move |_| is_new || account.threads.has_conversation(&id.read_value()));
    let is_signed_in = Memo::new(move |_| delivery.thread.read_value().is_signed_in());
    let (pages_back, scroller) = (RwSignal::new(0), NodeRef::<Div>::new());

    if is_new {
        ui::effect(move || {
            if account.threads.conversations.get(&draft.id()).is_some() {
                draft.clear();
            }
        });
    } else {
        draft.clear_once_in(delivery.turns);
        return_unsent(account, delivery, draft, input);
        let thread = delivery.thread.get_value();
        spawn_local(async move { thread.look_again().await });
    }
    ui::effect(move || {
        ui::set_title(&conversation.get().map_or_else(|| peer.get().name, |conversation| conversation.title))
    });

    let send = Callback::new(move |()| {
        let Some(message) = draft.take() else { return };
        let (id, peer) = (if is_new { message.id.clone() } else { id.get_value() }, peer.get_untracked());
        let here = Route::to(&[area, &peer.id, &id]);
        thread_at(&id).send(message, Some(peer));
        pages_back.set(0);
        scroller.get_untracked().inspect(|scroller| scroller.set_scroll_top(0));
        here.replace();
    });

    let shown = move || {
        let all = history.read();
        let page = all.rchunks(TURNS_PER_PAGE).nth(pages_back.get());
        page.unwrap_or_default().iter().map(|turn| turn.message.id.clone()).collect()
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
        (history.read().len() > back * TURNS_PER_PAGE)
            .then(|| ui::button("back", "Earlier messages", move || turn_page(back, 0)))
    };
    let later = move || {
        pages_back
            .get()
            .checked_sub(1)
            .map(|back| ui::button("next", "Later messages", move || turn_page(back, -i32::MAX)))
    };
    let missing = move || {
        let advice = "Conversations are kept in the browser where they were held. This one was deleted, or \
             held elsewhere.";
        (account.threads.conversations.loaded.get() && !is_here.get())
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
            <a
                class="button quiet square"
                href=fresh.clone()
                aria-label="New conversation"
                title="New conversation"
            >
                {ui::icon("plus")}
            </a>
            {menu::menu(delivery.thread.read_value().address().clone(), conversation, account.is_simulated())}
        })
    };
    let signed_out = move || {
        (!is_new && !is_signed_in.get())
            .then(|| delivery.sign_in_notice("You are signed out, so nothing can be sent."))
    };
    let composer = Composer {
        placeholder: "Write a message…".into(),
        text: draft.text,
        max_characters,
        held: Signal::derive(move || !(can_send.get() && is_here.get() && is_signed_in.get())),
        input,
        intercept: None,
        send,
    };
    view! {
        <div class="chat">
            <header class="row">
                <a class="button quiet square" href=route::href(&[area]) aria-label="Back">
                    {ui::icon("back")}
                </a>
                <div class="lines">
                    <h1 class="clip">{ui::reactive(title)}</h1>
                    <p class="clip muted small">{ui::reactive(move || ui::name(&peer.read().name))}</p>
                </div>
                <div class="actions fixed">{ui::reactive(menu)}</div>
            </header>
            <div class="thread" node_ref=scroller tabindex="0" role="log" aria-label="Messages">
                <div>
                    {introduction}{ui::reactive(missing)}{ui::reactive(earlier)}
                    {delivery.each(shown, move |turn| turn::turn(account, delivery, peer, turn))}
                    {ui::reactive(later)}
                </div>
            </div>
            <footer>
                {ui::reactive(signed_out)}{ui::composer(composer)}<p class="muted small">{small_print}</p>
            </footer>
        </div>
    }
    .into_any()
}

/// A message that this tab sent in vain returns to an empty box. It is selected, so typing begins a new one.
fn return_unsent(account: Account, delivery: Delivery, draft: MessageDraft, input: NodeRef<Textarea>) {
    let last_sent = account.threads.last_sent;
    ui::effect(move || {
        let history = delivery.turns.history.read();
        let sent = last_sent.get_value().and_then(|id| history.find(&id)).filter(|turn| turn.is_not_sent());
        let Some((turn, input)) = sent.zip(input.get()) else { return };
        last_sent.set_value(None);
        if draft.text.read_untracked().is_empty() {
            draft.put(&turn.message);
            input.set_value(&turn.message.text);
            let _ = input.set_selection_range(0, u32::MAX);
        }
    });
}
