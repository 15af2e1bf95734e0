//! The browser app. `docs/app.md` has a map of it.

mod platform;
mod screens;
mod state;
mod ui;

fn main() {
    std::panic::set_hook(Box::new(|panic| {
        leptos::logging::error!("{panic}");
        // Nothing responds after a panic, so a plain message is better than the frozen screen.
        let advice = "endue-client has stopped on a fault of its own. Reload the page: your history and drafts \
             are kept.";
        leptos::prelude::document().body().inspect(|body| body.set_text_content(Some(advice)));
    }));
    leptos::mount::mount_to_body(screens::app);
}

/// Property tests draw the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
