//! What the app does after a fault of its own, such as reading a signal whose screen has gone.

use leptos::prelude::{document, set_timeout};
use leptos::task::spawn_local;
use std::time::Duration;

const BANNER_ID: &str = "fault";
const ADVICE: &str = "The app has met a fault of its own. If it stops responding, reload the page: your history \
                      and drafts are kept.";

/// A panic in wasm ends only the task or the event handler in which it happens. So the screen stays, and
/// everything else goes on.
pub fn survive_panics() {
    std::panic::set_hook(Box::new(|panic| {
        leptos::logging::error!("{panic}");
        show_banner();
        // The tasks that were queued behind the failed one run once another task is spawned.
        set_timeout(|| spawn_local(async {}), Duration::ZERO);
    }));
}

/// It is made without Leptos, which may be what failed.
fn show_banner() -> Option<()> {
    let app = document().query_selector(".app").ok()?.or(document().body().map(Into::into))?;
    let banner = document().get_element_by_id(BANNER_ID).or_else(|| document().create_element("p").ok())?;
    for (name, value) in [("id", BANNER_ID), ("class", "banner tone-danger"), ("role", "alert")] {
        banner.set_attribute(name, value).ok()?;
    }
    banner.set_text_content(Some(ADVICE));
    app.prepend_with_node_1(&banner).ok()
}
