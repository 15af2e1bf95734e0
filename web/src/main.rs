//! The browser app. `docs/app.md` has a map of it.

mod account;
mod agents;
mod browser;
mod connections;
mod conversation;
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
    std::panic::set_hook(Box::new(|panic| leptos::logging::error!("{panic}")));
    leptos::mount::mount_to_body(shell::app);
}
