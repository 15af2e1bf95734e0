//! The spaces that the person's identity takes part in.

mod inbox;
mod list;
mod mentions;
mod room;
mod space;
mod start_work;
mod work;

use endue_core::endue::Access;
use leptos::prelude::*;

use crate::platform::route;
use crate::screens::shared::sign_in;
use crate::state::account::Account;
use crate::state::inbox::Inbox;
use crate::ui;

pub fn area(account: Account) -> AnyView {
    sign_in::require_sign_in(account, "Spaces", Access::Did, |account| {
        let inbox = Inbox::follow(account);
        route::switch(route::INSIDE_AREA, move |path| match path {
            [] => list::screen(account, inbox),
            ["inbox"] => inbox::screen(inbox),
            [space] => space::screen(account, space),
            [space, "work", id] => work::screen(account, space, id),
            [space, room] => {
                room::screen(account, RoomAddress { space_id: space.to_string(), room_id: room.to_string() })
            }
            _ => ui::not_found(),
        })
    })
}

#[derive(Clone)]
struct RoomAddress {
    space_id: String,
    room_id: String,
}
