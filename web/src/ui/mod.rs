//! The design system: the pieces from which every screen is made. Their styles are in `web/styles`.

mod cards;
mod composer;
mod dialog;
mod feedback;
mod forms;
mod marks;
mod page;
mod paging;
mod requests;
mod sorting;
pub mod text;

use leptos::prelude::{AnyView, Effect, IntoAny};

pub use cards::{Card, cards, facts, list, list_row, message};
pub use composer::{Composer, composer};
pub use dialog::{confirm, dialog, prompt};
pub use feedback::{busy, copy, empty, notice, toast, toasts};
pub use forms::{
    Field, button, checkbox, file_button, icon_button, link_button, on_submit, quiet_button, search_box,
    select, tabs,
};
pub use marks::{Tone, avatar, badge, external_link, icon, moment, name, nav_link, status, status_badge};
pub use page::{Page, not_found, set_title};
pub use paging::{paged, pager};
pub use requests::{Load, Problem, Write};
pub use sorting::sorted;

/// A part of a screen that is drawn again when a signal that it reads changes. Leptos takes a closure
/// as it is, but then compiles its machinery anew for each one, at a cost in bytes.
pub fn live<V: IntoAny>(mut draw: impl FnMut() -> V + Send + 'static) -> AnyView {
    fn erased(draw: Box<dyn FnMut() -> AnyView + Send>) -> AnyView {
        draw.into_any()
    }
    erased(Box::new(move || draw().into_any()))
}

/// Runs `act` now, and again when a signal that it reads changes. Compiled once, as [`live`] is.
pub fn effect(act: impl FnMut() + 'static) {
    fn erased(act: Box<dyn FnMut()>) {
        Effect::new(act);
    }
    erased(Box::new(act));
}
