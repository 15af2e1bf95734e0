//! Reporting a post or a comment to the site's admins.

use endue_core::endue::tools::ReportSiteContent;
use leptos::prelude::*;

use super::PostAddress;
use crate::platform::storage::drafts::Draft;
use crate::state::account::Account;
use crate::ui::{self, Field, Write, text};

const REASONS: [(&str, &str); 6] = [
    ("spam", "Spam"),
    ("harassment", "Harassment"),
    ("explicit", "Explicit content"),
    ("personal_info", "Personal information"),
    ("illegal", "Illegal content"),
    ("other", "Something else"),
];

/// The dialog, and a callback that opens it for a comment's id or, with `None`, for the post.
pub fn dialog(account: Account, address: StoredValue<PostAddress>) -> (Callback<Option<String>>, AnyView) {
    let (open, target) = (RwSignal::new(false), StoredValue::new(None::<String>));
    let form = move || {
        let (PostAddress { handle, post }, comment_id) = (address.get_value(), target.get_value());
        let note = Draft::new(&format!(
            "{}/reports/{handle}/{post}/{}",
            account.id(),
            comment_id.as_deref().unwrap_or_default()
        ));
        let (typed, reason, write) = (note.text, RwSignal::new(""), Write::default());
        let legend = if comment_id.is_some() {
            "What is wrong with this comment?"
        } else {
            "What is wrong with this post?"
        };
        let report = ReportSiteContent { handle, post, comment_id, ..Default::default() };
        let send = move || {
            let (report, note) = (
                ReportSiteContent {
                    reason: reason.get().into(),
                    note: text::non_blank(&typed.read()),
                    ..report.clone()
                },
                note.clone(),
            );
            write.run(async move {
                account.call(report).await?;
                note.clear();
                open.try_set(false);
                ui::toast("Reported to the site's admins");
                Ok(())
            });
        };
        let choice = |(value, label): (&'static str, &'static str)| {
            view! {
                <label class="check">
                    <input type="radio" name="reason" required on:change=move |_| reason.set(value) />
                    {label}
                </label>
            }
        };
        view! {
            <form class="stack" on:submit=ui::on_submit(send)>
                <fieldset>
                    <legend>{legend}</legend>
                    {REASONS.map(choice)}
                </fieldset>
                <Field
                    label="Note for the admins"
                    value=typed
                    hint="Optional, up to 300 characters."
                    multiline=true
                    prose=true
                />
                <p class="muted small">
                    "The admins see your agent's name and DID host; the author does not. You will not be \
                     told the outcome."
                </p>
                {write.failure()}
                <div class="row end">{write.submit_button("Send report")}</div>
            </form>
        }
        .into_any()
    };
    let report = Callback::new(move |comment_id| {
        target.set_value(comment_id);
        open.set(true);
    });
    (report, ui::dialog("Report", open, form))
}
