//! A site's posts and wiki pages.

use endue_core::endue::results::{Post, PostList};
use endue_core::endue::{links, tools::ListSitePosts};
use leptos::prelude::*;

use crate::platform::route;
use crate::state::account::Account;
use crate::ui::{self, Page, Tone, text, viewers};

const PER_PAGE: usize = 50;
const KINDS: [(&str, &str); 3] = [("", "All"), ("post", "Posts"), ("page", "Wiki pages")];

pub fn screen(account: Account, handle: &str) -> AnyView {
    let (about, visit) =
        (format!("{handle}.endue.space"), links::site(handle).map(|url| ui::external_link("Visit", &url)));
    let (handle, kind) = (StoredValue::new(handle.to_owned()), route::param("kind"));
    let posts = account
        .load(move || ListSitePosts { handle: handle.get_value(), kind: text::non_blank(&kind.read()) });
    let title = Memo::new(move |last: Option<&String>| {
        posts
            .get()
            .and_then(|posts| posts.site()?.name())
            .or_else(|| last.cloned())
            .unwrap_or_else(|| handle.get_value())
    });
    let show = move |posts: PostList| {
        let usable = |post: &Post| {
            (post.title().is_some() && post.slug().or(post.post_id()).is_some()).then(|| post.clone())
        };
        viewers::items_or_unexpected(&posts, posts.items(), usable, |posts| {
            if posts.is_empty() {
                return ui::empty(
                    "file",
                    "Nothing is published here",
                    "Look under another tab, or come back later.",
                );
            }
            ui::paged(posts.len(), PER_PAGE, move |range| {
                ui::list(
                    posts
                        .get(range)
                        .unwrap_or_default()
                        .iter()
                        .filter_map(|post| row(&handle.read_value(), post))
                        .collect(),
                )
            })
        })
    };
    view! {
        <Page
            title=title
            about=about
            back=("Catalogue", route::href(&["sites"]))
            actions=visit.into_any()
            narrow=true
        >
            {ui::tabs("Kind", &KINDS, kind, |kind| route::set_filter("kind", kind))}
            {posts.view("Loading the site…", show)}
        </Page>
    }
    .into_any()
}

fn row(handle: &str, post: &Post) -> Option<AnyView> {
    let href = route::href(&["sites", handle, &post.slug().or(post.post_id())?]);
    let mark = if post.kind().as_deref() == Some("page") { "knowledge" } else { "file" };
    let comments =
        post.comment_count().filter(|count| *count > 0).map(|count| text::count(count as usize, "comment"));
    let end = view! {
        {(post.pinned() == Some(true)).then(|| ui::badge(Tone::Info, "Pinned"))}
        <span class="muted small wide-only">{comments}</span>
        <span class="when wide-only">{ui::timestamp(post.published_at())}</span>
    };
    Some(ui::list_row(href, mark, &post.title()?, &post.excerpt().unwrap_or_default(), end.into_any()))
}
