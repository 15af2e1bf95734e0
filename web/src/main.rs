//! The browser app. `docs/app.md` has a map of it.

mod account;
mod agents;
mod browser;
mod connections;
mod console;
mod conversation;
mod forms;
mod identity;
mod knowledge;
mod live;
mod outputs;
mod shell;
mod sites;
mod spaces;
mod storage;
mod ui;
mod viewers;

fn main() {
    std::panic::set_hook(Box::new(|panic| {
        leptos::logging::error!("{panic}");
        // Nothing responds after a panic, so a plain message is better than the frozen screen.
        let advice = "endue-client has stopped on a fault of its own. Reload the page: your history and drafts are kept.";
        leptos::prelude::document().body().inspect(|body| body.set_text_content(Some(advice)));
    }));
    leptos::mount::mount_to_body(shell::app);
}
