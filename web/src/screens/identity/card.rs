//! The A2A agent card.

use endue_core::identity::card;
use leptos::prelude::*;
use serde_json::{Map, Value};

use crate::platform::files::download_text;
use crate::platform::storage::drafts::Draft;
use crate::state::account::Account;
use crate::ui::{self, Field, Problem, Write, text};

/// The members that have fields of their own. The rest are edited as JSON.
const NAMED: [&str; 3] = ["name", "description", "url"];

pub fn form(account: Account) -> AnyView {
    let (identity, write) = (account.identity, Write::default());
    let mut saved =
        identity.current.get().and_then(|stored| stored.card?.as_object().cloned()).unwrap_or_default();
    let draft = |field: &str, saved: String| {
        Draft::starting_from(&format!("{}/identity/card/{field}", account.id()), saved)
    };
    let named = NAMED.map(|member| {
        draft(member, saved.remove(member).map(|value| text::label_of(&value)).unwrap_or_default())
    });
    let more =
        draft("more", if saved.is_empty() { String::new() } else { format!("{:#}", Value::from(saved)) });
    let ([name, description, url], more_json) = (named.each_ref().map(|draft| draft.text), more.text);

    let save = move || {
        let (fields, drafts) = (
            fields([name, description, url].map(|typed| typed.get()), &more_json.read()),
            (named.clone(), more.clone()),
        );
        write.run(async move {
            let fields = fields?;
            card::build(&fields)?;
            identity.change(&|stored| stored.card = Some(fields.clone())).await;
            drafts.0.iter().chain([&drafts.1]).for_each(Draft::settle);
            ui::toast("Card saved");
            Ok(())
        });
    };
    let download = move || {
        write.run(async move {
            let card = identity.signed_card().await?.ok_or("Save the card and give the key a DID first.")?;
            download_text("agent-card.json", &format!("{card:#}\n"));
            Ok(())
        });
    };
    view! {
        <form class="stack" on:submit=ui::on_submit(save)>
            <div class="columns">
                <Field label="Name" value=name required=true prose=true />
                <Field label="Address" value=url placeholder="https://…" required=true />
            </div>
            <Field label="Description" value=description required=true prose=true />
            <details class="more">
                <summary class="muted small">"Skills and other fields"</summary>
                <Field
                    label="More fields"
                    value=more_json
                    hint="A JSON object of A2A 0.3 card fields, such as skills or version."
                    multiline=true
                />
            </details>
            {write.failure()}
            <div class="row wrap">
                {write.submit_button("Save card")}
                {ui::reactive(move || {
                    identity.has_card().then(|| ui::button("download", "Download signed card", download))
                })}
            </div>
        </form>
    }
    .into_any()
}

fn fields(named: [String; 3], more: &str) -> Result<Value, Problem> {
    let more = text::non_blank(more).map(|json| serde_json::from_str::<Map<_, _>>(&json)).transpose();
    let mut fields =
        more.map_err(|error| format!("“More fields” is not a JSON object: {error}."))?.unwrap_or_default();
    fields
        .extend(NAMED.into_iter().zip(named).map(|(member, typed)| (member.to_owned(), typed.trim().into())));
    Ok(fields.into())
}
