//! The design system: the pieces from which every screen is made. Their styles are in `web/styles`.

mod cards;
mod composer;
mod controls;
mod dialog;
mod feedback;
mod labels;
mod page;
mod paging;
mod requests;
pub mod schema_form;
pub mod viewers;

pub use cards::{Card, cards, facts, list, list_row, message};
pub use composer::{Composer, composer};
pub use controls::{
    Field, button, checkbox, file_button, icon_button, link_button, on_submit, quiet_button, search_box,
    select, tabs,
};
pub use dialog::{confirm, dialog, prompt};
pub use feedback::{aside, busy, copy, empty, notice, toasts};
pub use labels::{Tone, avatar, badge, external_link, icon, name, nav_link, status, status_badge, timestamp};
pub use page::{Page, brand, focus, focus_main_box, not_found, set_title};
pub use paging::{paged, pager};

pub use crate::platform::reactive::{effect, reactive};
pub use crate::platform::requests::{Load, Problem, Write};
pub use crate::platform::sorting::sorted;
pub use crate::platform::text;
pub use crate::platform::toast::toast;
