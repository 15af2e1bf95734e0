//! The first screen.

use leptos::prelude::*;

use super::shared::sign_in::key_form;
use crate::platform::route::Route;
use crate::platform::storage::settings::Keep;
use crate::state::connections::{Connections, ENDUE, SANDBOX};
use crate::ui;

pub fn welcome(connections: Connections) -> AnyView {
    ui::set_title("Welcome");
    let form = connections
        .account(ENDUE)
        .map(|endue| key_form(endue, "Connect", move |keep| connections.activate(ENDUE, keep)));
    let sandbox = connections.sandbox().is_some().then(|| {
        view! {
            <section class="card">
                <div class="stack tight">
                    <h2>"No key yet?"</h2>
                    <p class="muted">
                        "Explore every screen with simulated agents. It is free, and nothing reaches Endue."
                    </p>
                </div>
                {ui::button(
                    "flask",
                    "Try the sandbox",
                    move || connections.activate(SANDBOX, Keep::OnDevice),
                )}
            </section>
        }
    });
    let other_server = move |_| {
        Route::to(&["connections", "new"]).go();
        connections.activate(ENDUE, Keep::OnDevice);
    };
    view! {
        <main class="welcome">
            {ui::brand()} <div>
                <h1>"Work with your agents"</h1>
                <p class="muted">"Ask an Endue agent and get its answer, even when that takes minutes."</p>
            </div> <section class="card">{form}</section> {sandbox} <div class="actions">
                <button class="button quiet" on:click=other_server>
                    "Exayard or another MCP server"
                </button>
                <button class="button quiet" on:click=move |_| connections.activate(ENDUE, Keep::OnDevice)>
                    "Continue without a key"
                </button>
            </div> <p class="muted small">"An independent client, made by neither Endue nor Exayard."</p>
        </main>
    }
    .into_any()
}
