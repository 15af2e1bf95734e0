//! The browser app. `docs/architecture.md` has a map of it.

mod platform;
mod screens;
mod state;
mod ui;

fn main() {
    platform::faults::survive_panics();
    leptos::mount::mount_to_body(screens::app);
}

/// Property tests draw the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
