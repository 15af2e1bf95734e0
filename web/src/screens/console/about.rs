//! What the server says of itself, and Exayard's choice of company.

use endue_core::Json as _;
use leptos::prelude::*;

use crate::state::connections::{Server, Service};
use crate::ui::{self, Field, Page, Tone, Write, text, viewers};

pub fn screen(server: Server) -> AnyView {
    let Some(session) = server.session() else { return ().into_any() };
    let described = session.client.server();
    let about = |name| described.path(&["serverInfo", name]).map(|value| ui::name(&value.to_plain_text()));
    let capabilities = described.field("capabilities").map(|all| {
        all.keys()
            .items()
            .map(|name| ui::badge(Tone::Neutral, &name.to_plain_text()))
            .collect_view()
            .into_any()
    });
    let facts = ui::facts(vec![
        ("Name", about("title").or_else(|| about("name"))),
        ("Version", about("version")),
        ("Address", Some(ui::name(&server.address()))),
        ("Protocol", Some(session.client.revision().as_str().into_any())),
        ("Offers", capabilities),
    ]);
    let instructions = described.text("instructions").map(|text| {
        view! {
            <section class="stack divided">
                <h2>"Its instructions"</h2>
                {viewers::markdown(&text)}
            </section>
        }
    });
    view! {
        <Page title="Server" actions=ui::button("refresh", "Reconnect", move || server.open()) narrow=true>
            {facts}
            {viewers::folded("As the server says it", described.to_json_text(), false)}
            {instructions}
        </Page>
    }
    .into_any()
}

/// Names the company that Exayard acts in, and changes it.
pub fn company(server: Server) -> AnyView {
    if server.connection().is_none_or(|connection| connection.service != Service::Exayard) {
        return ().into_any();
    }
    let (open, current) = (RwSignal::new(false), move || {
        server.connection().map(|connection| connection.company).unwrap_or_default()
    });
    let form = move || {
        let (typed, write) = (RwSignal::new(current()), Write::default());
        let change = move || {
            let company = typed.read().trim().to_owned();
            write.run(async move {
                server.change_company(company).await?;
                open.try_set(false);
                Ok(())
            });
        };
        view! {
            <form class="stack" on:submit=ui::on_submit(change)>
                <Field
                    label="Company id"
                    value=typed
                    placeholder="org_…"
                    hint="The tools are listed again, since each company grants its own."
                />
                {write.failure()}
                <div class="row end">{write.submit_button("Change")}</div>
            </form>
        }
        .into_any()
    };
    let label =
        move || format!("Company: {}", text::non_blank(&current()).unwrap_or_else(|| "not named".into()));
    view! {
        <button class="button quiet" on:click=move |_| open.set(true)>
            {ui::icon("spaces")}
            {ui::reactive(label)}
        </button>
        {ui::dialog("Change company", open, form)}
    }
    .into_any()
}
