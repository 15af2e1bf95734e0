//! The Outputs library.

mod editor;
mod file;
mod list;
mod reading;
mod saving;

use endue_core::endue::Access;
use leptos::prelude::*;

use crate::account::{self, Account};
use crate::browser::route::{self, Route};
use crate::ui;
pub use saving::save_dialog;

pub fn area(account: Account) -> AnyView {
    account::gate(account, "Outputs", Access::OAuth, |account| {
        route::switch(route::INSIDE_AREA, move |path| match path {
            [] => list::screen(account),
            ["new"] => editor::create(account),
            [id] => file::screen(account, id),
            [id, "edit"] => editor::edit(account, id),
            _ => ui::not_found(),
        })
    })
}

/// `/reports/weekly.md` as `/reports/` and `weekly.md`.
fn folder_and_name(path: &str) -> (&str, &str) {
    path.rfind('/').and_then(|slash| path.split_at_checked(slash + 1)).unwrap_or(("/", path))
}

fn folder_href(folder: &str) -> String {
    Route::to(&["outputs"]).with("path", if folder == "/" { "" } else { folder }).href()
}
