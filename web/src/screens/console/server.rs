//! What the server says of itself, and Exayard's choice of company.

use endue_core::mcp::List;
use endue_core::{CallOptions, Json as _};
use leptos::prelude::*;

use crate::state::connections::{Connections, Link, Service};
use crate::ui::{self, Field, Page, Tone, Write, text, viewers};

pub fn screen(link: Link) -> AnyView {
    let Some(session) = link.session() else { return ().into_any() };
    let server = session.client.server();
    let about = |name| server.path(&["serverInfo", name]).map(|value| ui::name(&value.to_plain_text()));
    let capabilities = server.field("capabilities").map(|all| {
        all.keys()
            .items()
            .map(|name| ui::badge(Tone::Neutral, &name.to_plain_text()))
            .collect_view()
            .into_any()
    });
    let facts = ui::facts(vec![
        ("Name", about("title").or_else(|| about("name"))),
        ("Version", about("version")),
        ("Address", Some(ui::name(&link.address()))),
        ("Protocol", Some(session.client.revision().as_str().into_any())),
        ("Offers", capabilities),
    ]);
    let instructions = server.text("instructions").map(|text| view! { <section class="stack divided"><h2>"Its instructions"</h2>{viewers::markdown(&text)}</section> });
    view! {
        <Page title="Server" actions=ui::button("refresh", "Reconnect", move || link.open()) narrow=true>
            {facts}{viewers::folded("As the server says it", server.to_json_text(), false)}{instructions}
        </Page>
    }
    .into_any()
}

/// Names the company that Exayard acts in, and changes it.
pub fn company(connections: Connections, link: Link) -> AnyView {
    if link.connection().is_none_or(|connection| connection.service != Service::Exayard) {
        return ().into_any();
    }
    let (open, current) = (RwSignal::new(false), move || {
        link.connection().map(|connection| connection.company).unwrap_or_default()
    });
    let form = move || {
        let (typed, write) = (RwSignal::new(current()), Write::default());
        let change = move || {
            let (Some(mut connection), company) = (link.connection(), text::filled(&typed.read())) else {
                return;
            };
            write.run(async move {
                if let Some(exayard) = link.session().and_then(|session| session.exayard) {
                    let options = CallOptions::default();
                    match exayard.set_organization(company.as_deref(), &options).await {
                        Ok(tools) => link.listed(List::Tools).set(Some(Ok(tools))),
                        Err(error) => {
                            // Calls must go to the company that the screen names.
                            let _ = exayard
                                .set_organization(text::filled(&connection.company).as_deref(), &options)
                                .await;
                            return Err(error.into());
                        }
                    }
                }
                connection.company = company.unwrap_or_default();
                connections.save(&link.id(), connection).await;
                link.calls.forget_ended();
                if link.session().is_none() {
                    link.open();
                }
                open.try_set(false);
                Ok(())
            });
        };
        view! {
            <form class="stack" on:submit=ui::on_submit(change)>
                <Field label="Company id" value=typed placeholder="org_…" hint="The tools are listed again, since each company grants its own." />
                {write.failure()}
                <div class="row end">{write.submit_button("Change")}</div>
            </form>
        }
        .into_any()
    };
    let label =
        move || format!("Company: {}", text::filled(&current()).unwrap_or_else(|| "not named".into()));
    view! { <button class="button quiet" on:click=move |_| open.set(true)>{ui::icon("spaces")}{ui::live(label)}</button>{ui::dialog("Change company", open, form)} }.into_any()
}
