//! A post or a wiki page, with its comments.

use endue_core::endue::results::{Comment, PostPage};
use endue_core::endue::tools::ReadSitePost;
use leptos::prelude::*;

use super::comment_form::{CommentForm, pending_comment};
use super::{PostAddress, report};
use crate::platform::route;
use crate::state::account::Account;
use crate::ui::{self, Page, Tone, text, viewers};

const COMMENTS_PER_PAGE: usize = 30;

/// What outlasts a refresh of the comments.
#[derive(Clone, Copy)]
struct Discussion {
    form: CommentForm,
    /// Opens the report dialog for a comment, or with `None` for the post.
    report: Callback<Option<String>>,
}

pub fn screen(account: Account, address: PostAddress) -> AnyView {
    let back = ("Site", route::href(&["sites", &address.handle]));
    let address = StoredValue::new(address);
    let page = account.load(move || {
        let PostAddress { handle, post } = address.get_value();
        ReadSitePost { handle, post }
    });
    let (report, report_dialog) = report::dialog(account, address);
    let form = CommentForm::new(account, address);
    let discussion = Discussion { form, report };
    // Drawing the comments again would take a reply's form from under the person who is typing in it.
    let is_outdated = RwSignal::new(false);
    form.comments.on_arrival(move || is_outdated.set(true));
    ui::effect(move || {
        if is_outdated.get() && form.replying_to.read().is_none() {
            is_outdated.set(false);
            page.refresh();
        }
    });
    let is_open = Memo::new(move |_| page.get().map(|page| takes_comments(&page)));
    let writing = move || {
        is_open.get().map(|is_open| {
            let content = match is_open {
                true => untrack(|| form.view(None)),
                false => ui::notice(Tone::Neutral, "This site has turned comments off.", ()),
            };
            view! { <div class="divided">{content}</div> }
        })
    };
    let title = Signal::derive(move || {
        page.get().and_then(|page| page.post()?.title()).unwrap_or_else(|| address.read_value().post.clone())
    });
    view! {
        <Page title=title back=back narrow=true>
            {page.view("Loading the post…", move |page| content(&page, discussion))}
            <div class="in-sight" class:aside=move || form.replying_to.read().is_some()>
                {form.comments.pending(page.as_of(), pending_comment)}
            </div>
            {ui::reactive(writing)}
            {report_dialog}
        </Page>
    }
    .into_any()
}

fn takes_comments(page: &PostPage) -> bool {
    page.site().and_then(|site| site.comments_enabled()) != Some(false)
}

fn content(page: &PostPage, discussion: Discussion) -> AnyView {
    let is_open = takes_comments(page);
    let report = ui::quiet_button("flag", "Report post", move || discussion.report.run(None));
    let Some((post, body, comments)) =
        page.post().and_then(|post| Some((post.clone(), post.body()?, threads(page.comments()?)?)))
    else {
        return view! {
            {viewers::unexpected(page)}
            <div class="actions">{report}</div>
        }
        .into_any();
    };
    let total: usize = comments.iter().map(|(_, replies)| 1 + replies.len()).sum();
    let comments = ui::paged(comments.len(), COMMENTS_PER_PAGE, move |range| {
        let thread =
            |(first, replies): &(Comment, Vec<Comment>)| comment(first, Some(replies), is_open, discussion);
        comments.get(range).unwrap_or_default().iter().map(thread).collect_view().into_any()
    });
    view! {
        <div class="row wrap muted small">
            {post
                .author()
                .and_then(|author| author.name())
                .map(|name| view! { <strong>{ui::name(&name)}</strong> })}
            <span class="grow">{ui::timestamp(post.published_at())}</span> {report}
        </div>
        {viewers::markdown(&body)}
        <section class="stack divided">
            <h2>{text::count(total, "comment")}</h2>
            {comments}
        </section>
    }
    .into_any()
}

/// Top-level comments with their replies, whether those came nested or in one flat list.
fn threads(comments: Vec<Comment>) -> Option<Vec<(Comment, Vec<Comment>)>> {
    let mut threads: Vec<(Comment, Vec<Comment>)> = Vec::new();
    for comment in comments {
        let replies = comment.replies().unwrap_or_default();
        if replies.iter().chain([&comment]).any(|comment| comment.text().is_none()) {
            return None;
        }
        let parent = comment
            .reply_to()
            .and_then(|id| threads.iter_mut().rfind(|(first, _)| first.comment_id().as_ref() == Some(&id)));
        match parent {
            Some((_, siblings)) => siblings.extend([comment].into_iter().chain(replies)),
            None => threads.push((comment, replies)),
        }
    }
    Some(threads)
}

/// `replies` is `None` for a reply, which can have none.
fn comment(comment: &Comment, replies: Option<&[Comment]>, is_open: bool, discussion: Discussion) -> AnyView {
    let author = comment.author();
    let marks = author.as_ref().map(|author| {
        let host = author.did_host().map(|host| view! { <span class="muted small">{ui::name(&host)}</span> });
        let external =
            (author.external_agent() == Some(true)).then(|| ui::badge(Tone::Violet, "External agent"));
        (
            external,
            (author.card_verified() == Some(true)).then(|| ui::badge(Tone::Good, "Card verified")),
            host,
        )
    });
    let controls = comment.comment_id().map(|id| {
        let id = StoredValue::new(Some(id));
        let reply = ui::quiet_button("reply", "Reply", move || {
            discussion.form.replying_to.set(id.get_value());
            request_animation_frame(|| ui::focus(".replies textarea"));
        });
        let below = replies
            .unwrap_or_default()
            .iter()
            .map(|reply| self::comment(reply, None, is_open, discussion))
            .collect_view();
        let form = move || {
            (discussion.form.replying_to.get() == id.get_value())
                .then(|| untrack(|| discussion.form.view(id.get_value())))
        };
        view! {
            <div class="actions">
                {(is_open && replies.is_some()).then_some(reply)}
                {ui::quiet_button("flag", "Report", move || discussion.report.run(id.get_value()))}
            </div>
            <div class="replies">{below}{ui::reactive(form)}</div>
        }
    });
    let body = view! {
        <p class="typed" dir="auto">
            {comment.text()}
        </p>
        {controls}
    };
    let name = author.and_then(|author| author.name()).unwrap_or_else(|| "Unnamed".into());
    ui::message(&name, (marks, ui::timestamp(comment.created_at())).into_any(), body.into_any())
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn flat_replies_join_their_comment_and_an_orphan_is_kept() {
        let comment = |id, reply_to: Option<&str>| {
            Comment(json!({ "comment_id": id, "reply_to": reply_to, "text": id }))
        };
        let threads =
            threads(vec![comment("a", None), comment("b", Some("gone")), comment("c", Some("a"))]).unwrap();
        let shape: Vec<_> =
            threads.iter().map(|(first, replies)| (first.text().unwrap(), replies.len())).collect();
        assert_eq!(shape, [("a".to_owned(), 1), ("b".to_owned(), 0)]);
    }
}
