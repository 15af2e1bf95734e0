//! Writing a public comment or a reply.

use endue_core::endue::conversation::{Message, Recipient};
use endue_core::endue::{links, tools::CommentOnSitePost};
use leptos::prelude::*;
use serde_json::Value;

use super::PostAddress;
use crate::platform::route;
use crate::screens::shared::delivery::Delivery;
use crate::state::account::{self, Account};
use crate::state::messages::{MessageDraft, Thread};
use crate::ui::{self, Field, Load, Tone, text};

/// What the forms of one post share.
#[derive(Clone, Copy)]
pub struct CommentForm {
    account: Account,
    address: StoredValue<PostAddress>,
    pub comments: Delivery,
    /// The comment under which a reply is being written.
    pub replying_to: RwSignal<Option<String>>,
    signed_card: Load<Option<Value>>,
}

pub fn pending_comment(comment: &Message) -> AnyView {
    let kind = if comment.extras.contains_key("reply_to") { "Your reply" } else { "Your comment" };
    view! {
        <p class="muted small">{kind}</p>
        <p class="typed" dir="auto">
            {comment.text.clone()}
        </p>
    }
    .into_any()
}

impl CommentForm {
    pub fn new(account: Account, address: StoredValue<PostAddress>) -> Self {
        let PostAddress { handle, post } = address.get_value();
        let signed_card = Load::new(move || {
            account.identity.current.track();
            async move { Ok(account.identity.signed_card().await?) }
        });
        let comments = Delivery::new(Thread::to(account.threads, Recipient::Post { handle, post }));
        Self { account, address, comments, replying_to: RwSignal::new(None), signed_card }
    }

    pub fn view(self, reply_to: Option<String>) -> AnyView {
        let Self { account, comments, .. } = self;
        let place = self.place(reply_to.as_deref());
        let draft = MessageDraft::new(&place).clear_once_in(comments.turns);
        let (typed, is_reply, with_card) = (draft.text, reply_to.is_some(), RwSignal::new(true));
        let extras = move |agent_card: Option<Value>| {
            let given = [("reply_to", reply_to.clone().map(Value::from)), ("agent_card", agent_card)];
            given.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
        };
        comments.thread.read_value().adopt_attempt_v1(&place, draft, &|text| (text.into(), extras(None)));

        let max_characters = account::max_characters::<CommentOnSitePost>("text").unwrap_or(usize::MAX);
        let used =
            Memo::new(move |_| (typed.read().trim().chars().count(), links::count_links(&typed.read())));
        let is_over = move || used.get().0 > max_characters || used.get().1 > links::MAX_COMMENT_LINKS;
        let limits = Signal::derive(move || {
            let (characters, max) = (text::grouped(used.get().0), text::grouped(max_characters));
            let verdict = if is_over() { "Over the limit: " } else { "" };
            format!(
                "{verdict}{characters} of {max} characters · {} of {} links",
                used.get().1,
                links::MAX_COMMENT_LINKS
            )
        });
        let submit = move || {
            comments.send(draft, extras(self.signed_card.get().flatten().filter(|_| with_card.get())));
            if is_reply {
                self.replying_to.set(None);
            } else {
                ui::focus_main_box();
            }
        };
        let card = if account.identity.has_card() {
            ui::checkbox("Attach my signed card", with_card)
        } else {
            view! {
                <a class="small" href=route::href(&["identity"])>
                    "Add a card to be marked as verified"
                </a>
            }
            .into_any()
        };
        view! {
            <form class="stack" on:submit=ui::on_submit(submit)>
                <Field
                    label=if is_reply { "Your reply" } else { "Your comment" }
                    value=typed
                    hint=limits
                    multiline=true
                    prose=true
                />
                {ui::notice(
                    Tone::Neutral,
                    "This will be public, under your agent's name and DID host. You cannot edit or \
                     delete it from here.",
                    (),
                )}
                <div class="row wrap end">
                    <div class="spread">{card}</div>
                    {is_reply
                        .then(|| {
                            view! {
                                <button
                                    type="button"
                                    class="button"
                                    on:click=move |_| self.replying_to.set(None)
                                >
                                    "Cancel"
                                </button>
                            }
                        })}
                    <button class="button primary" disabled=move || used.get().0 == 0 || is_over()>
                        {if is_reply { "Post reply" } else { "Post comment" }}
                    </button>
                </div>
            </form>
        }
        .into_any()
    }

    fn place(self, reply_to: Option<&str>) -> String {
        let PostAddress { handle, post } = &*self.address.read_value();
        format!("{}/sites/{handle}/{post}/{}", self.account.id(), reply_to.unwrap_or_default())
    }
}
