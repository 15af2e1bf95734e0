//! Writing a public comment or a reply.

use endue_core::endue::results::PostPage;
use endue_core::endue::{links, tools::CommentOnSitePost};
use leptos::prelude::*;

use super::PostAddress;
use crate::account::{self, Account};
use crate::browser::route;
use crate::storage::drafts::{Attempt, Draft};
use crate::ui::{self, Field, Load, Tone, Write, text};

#[derive(Clone, Copy)]
pub struct CommentForm {
    account: Account,
    address: StoredValue<PostAddress>,
    page: Load<PostPage>,
    replying_to: RwSignal<Option<String>>,
    with_card: RwSignal<bool>,
    write: Write,
}

impl CommentForm {
    pub fn new(
        account: Account,
        address: StoredValue<PostAddress>,
        page: Load<PostPage>,
        replying_to: RwSignal<Option<String>>,
    ) -> Self {
        Self { account, address, page, replying_to, with_card: RwSignal::new(true), write: Write::default() }
    }

    pub fn view(self, reply_to: Option<String>) -> AnyView {
        let Self { account, write, .. } = self;
        let place = self.place(reply_to.as_deref());
        let draft = Draft::new(&place);
        let (typed, is_reply) = (draft.text, reply_to.is_some());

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
        // An emptied box ends the doubt: what is typed next is another comment.
        let is_blank = Memo::new(move |_| used.get().0 == 0);
        let may_be_posted = Memo::new(move |_| {
            if is_blank.get() {
                Attempt::abandon(&place);
            }
            !write.is_running() && Attempt::is_open(&place)
        });
        let submit = move || self.post(draft.clone(), reply_to.clone());
        let verb = move || match (may_be_posted.get(), is_reply) {
            (true, _) => "Post it again anyway",
            (false, true) => "Post reply",
            (false, false) => "Post comment",
        };
        let look_first = move || {
            may_be_posted.get().then(|| {
                ui::notice(
                    Tone::Warning,
                    "It may have been posted. Look for it in the comments before you post it again.",
                    (),
                )
            })
        };
        let card = if account.identity.has_card() {
            ui::checkbox("Attach my signed card", self.with_card)
        } else {
            view! { <a class="small" href=route::href(&["identity"])>"Add a card to be marked as verified"</a> }.into_any()
        };
        view! {
            <form class="stack" on:submit=ui::on_submit(submit)>
                <Field label=if is_reply { "Your reply" } else { "Your comment" } value=typed hint=limits multiline=true prose=true />
                {ui::notice(Tone::Neutral, "This will be public, under your agent's name and DID host. You cannot edit or delete it from here.", ())}
                {write.failure()}
                {ui::live(look_first)}
                <div class="row wrap end">
                    <div class="spread">{card}</div>
                    {is_reply.then(|| view! { <button type="button" class="button" on:click=move |_| self.replying_to.set(None)>"Cancel"</button> })}
                    <button class="button primary" disabled=move || is_blank.get() || is_over() || write.is_running()>{ui::live(verb)}</button>
                </div>
            </form>
        }
        .into_any()
    }

    fn place(self, reply_to: Option<&str>) -> String {
        let PostAddress { handle, post } = &*self.address.read_value();
        format!("{}/sites/{handle}/{post}/{}", self.account.id(), reply_to.unwrap_or_default())
    }

    fn post(self, draft: Draft, reply_to: Option<String>) {
        let PostAddress { handle, post } = self.address.get_value();
        let (place, with_card) = (self.place(reply_to.as_deref()), self.with_card.get());
        let (text, is_reply) = (draft.text.get().trim().to_owned(), reply_to.is_some());
        self.write.run(async move {
            let agent_card = if with_card { self.account.identity.signed_card().await? } else { None };
            let (was_in_doubt, attempt) = (Attempt::is_open(&place), Attempt::of(&place, &text));
            let posted =
                self.account.call(CommentOnSitePost { handle, post, text, reply_to, agent_card }).await;
            if !posted.as_ref().is_err_and(|problem| problem.outcome_unknown || was_in_doubt) {
                attempt.close();
            }
            // After a lost reply too, so that the person can see whether it arrived.
            self.page.refresh();
            posted?;
            draft.clear();
            if is_reply {
                self.replying_to.try_set(None);
            }
            ui::toast("Posted");
            Ok(())
        });
    }
}
