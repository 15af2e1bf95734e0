//! The browser app. `docs/app.md` has a map of it.

mod account;
mod agents;
mod browser;
mod connections;
mod console;
mod conversation;
mod delivery;
mod forms;
mod identity;
mod knowledge;
mod live;
mod messages;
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

/// Property tests draw the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
