//! The Outputs library.

mod editor;
mod file;
mod list;
mod reading;

use endue_core::endue::Access;
use leptos::prelude::*;

use crate::platform::route::{self, Route};
use crate::screens::shared::sign_in;
use crate::state::account::Account;
use crate::ui;

pub fn area(account: Account) -> AnyView {
    sign_in::require_sign_in(account, "Outputs", Access::OAuth, |account| {
        route::switch(route::INSIDE_AREA, move |path| match path {
            [] => list::screen(account),
            ["new"] => editor::create(account),
            [id] => file::screen(account, id),
            [id, "edit"] => editor::edit(account, id),
            _ => ui::not_found(),
        })
    })
}

fn folder_href(folder: &str) -> String {
    Route::to(&["outputs"]).with("path", if folder == "/" { "" } else { folder }).href()
}
