//! How a connection stands, in pieces that several screens show.

use leptos::prelude::*;

use crate::platform::route;
use crate::platform::tasks::clock;
use crate::platform::time;
use crate::state::connections::{ConnectionStatus, Server};
use crate::state::failure::{Failure, Step};
use crate::state::traffic::Traffic;
use crate::ui::{self, Tone};

pub fn connection_badge(server: Server) -> AnyView {
    ui::reactive(move || match server.status.get() {
        ConnectionStatus::Closed => ui::badge(Tone::Neutral, "Not connected"),
        ConnectionStatus::Opening => ui::badge(Tone::Info, "Connecting…"),
        ConnectionStatus::Open => ui::badge(Tone::Good, "Connected"),
        ConnectionStatus::Failed(Failure { step: Step::SignIn, .. }) => {
            ui::badge(Tone::Warning, "Not signed in")
        }
        ConnectionStatus::Failed(_) => ui::badge(Tone::Danger, "Failed"),
    })
}

/// The step that failed, what the server said, and the advice with its buttons.
pub fn failure_notice(server: Server, Failure { step, message }: Failure) -> AnyView {
    let uses_oauth = server.connection().is_some_and(|connection| connection.oauth.is_some());
    let sign_in = uses_oauth.then(|| ui::button("key", "Sign in", move || server.sign_in()));
    let again = (step != Step::SignIn).then(|| ui::button("refresh", "Try again", move || server.open()));
    let settings = if server.account.is_some() {
        route::href(&["connections"])
    } else {
        route::href(&["connections", &server.id()])
    };
    let details = view! {
        <p class="small">{message}</p>
        <p>
            <strong>{step.advice()}</strong>
        </p>
        <div class="row wrap">{sign_in}{again}{ui::link_button(settings, "settings", "Settings")}</div>
    };
    ui::notice(
        if step == Step::SignIn { Tone::Info } else { Tone::Danger },
        format!("{}.", step.title()),
        details,
    )
}

/// How many more requests the rate limit allows, where that is known.
pub fn budget(server: Server) -> AnyView {
    let now = clock();
    let text = move || {
        now.track();
        let reported = server.traffic.remaining.get().map(|left| format!("{left} requests left"));
        let client = server.session().filter(|_| server.status.get() == ConnectionStatus::Open)?.client;
        let paced = client.remaining_requests().zip(client.rate_limit());
        paced.map(|(left, rate)| format!("{left} of {} requests left", rate.count)).or(reported)
    };
    view! {
        <span class="muted small">{ui::reactive(text)}</span>
        {waiting(server.traffic)}
    }
    .into_any()
}

/// A countdown, while requests are being held back.
pub fn waiting(traffic: Traffic) -> AnyView {
    ui::reactive(move || {
        let until = traffic.waiting_until.get();
        if until - time::now() < 500.0 {
            return ().into_any();
        }
        let now = clock();
        ui::reactive(move || {
            let left = until - now.get();
            (left > 0.0)
                .then(|| {
                    ui::badge(Tone::Warning, &format!("Next request in {}", time::duration(left + 999.0)))
                })
                .into_any()
        })
    })
}
