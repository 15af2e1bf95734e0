//! The public catalogue of spaces, and their sites.

mod catalogue;
mod comment_form;
mod post;
mod report;
mod site;

use endue_core::endue::Access;
use leptos::prelude::*;

use crate::platform::route;
use crate::screens::shared::sign_in;
use crate::state::account::Account;
use crate::ui;

pub fn area(account: Account) -> AnyView {
    sign_in::require_sign_in(account, "Sites", Access::Did, |account| {
        route::switch(route::INSIDE_AREA, move |path| match path {
            [] => catalogue::screen(account),
            [handle] => site::screen(account, handle),
            [handle, post] => {
                post::screen(account, PostAddress { handle: handle.to_string(), post: post.to_string() })
            }
            _ => ui::not_found(),
        })
    })
}

#[derive(Clone)]
struct PostAddress {
    handle: String,
    /// The post's id or slug.
    post: String,
}
