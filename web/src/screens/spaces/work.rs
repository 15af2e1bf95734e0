//! Following a piece of work, and listing what was started here.

use endue_core::endue::results::{Work, WorkStatus};
use endue_core::endue::tools::GetWorkStatus;
use endue_core::endue::{Status, Tool, WaitOptions, links};
use leptos::prelude::*;
use std::rc::Rc;

use crate::platform::route;
use crate::platform::time;
use crate::state::account::Account;
use crate::state::messages::StartedWork;
use crate::ui::{self, Load, Page, Tone, text, viewers};

const PER_PAGE: usize = 20;

pub fn started_here(account: Account, space_id: &str) -> AnyView {
    let (started, space_id) = (account.threads.started_work(space_id), StoredValue::new(space_id.to_owned()));
    ui::reactive(move || {
        let all: Vec<_> =
            ui::sorted(&started.records.read(), |(_, left), (_, right)| right.at.total_cmp(&left.at))
                .cloned()
                .collect();
        let row = move |(id, work): &(String, StartedWork)| {
            let href = route::href(&["spaces", &space_id.read_value(), "work", id]);
            ui::list_row(
                href,
                "check",
                &work.title,
                &format!("Started {}", time::in_short(work.at)),
                ().into_any(),
            )
        };
        (!all.is_empty())
            .then(|| {
                let rows = ui::paged(all.len(), PER_PAGE, move |range| {
                    ui::list(all.get(range).unwrap_or_default().iter().map(row).collect())
                });
                view! {
                    <section class="stack">
                        <h2>"Work that you started"</h2>
                        {rows}
                    </section>
                }
            })
            .into_any()
    })
}

pub fn screen(account: Account, space_id: &str, work_item_id: &str) -> AnyView {
    let query = GetWorkStatus { space_id: space_id.into(), work_item_id: work_item_id.into() };
    let latest = RwSignal::new(None::<Work>);
    let following = Load::new(move || {
        let query = query.clone();
        async move {
            let on_status = move |status| {
                if let Status::Reported(work) = status {
                    latest.set(Some(Work(work).detach()));
                }
            };
            let options = WaitOptions { on_status: Some(Rc::new(on_status)), ..Default::default() };
            let work =
                account.client(GetWorkStatus::SPEC.access).await?.wait_for_work(query, &options).await?;
            latest.set(Some(work.detach()));
            Ok(())
        }
    });
    let title =
        Signal::derive(move || latest.get().and_then(|work| work.title()).unwrap_or_else(|| "Work".into()));
    let (back, space_id) = (("Space", route::href(&["spaces", space_id])), space_id.to_owned());
    let again = move |()| {
        view! { <div>{ui::button("refresh", "Check again", move || following.refresh())}</div> }.into_any()
    };
    view! {
        <Page title=title back=back narrow=true>
            {ui::reactive(move || latest.get().map(|work| progress(&space_id, &work)))}
            {following.view("This page follows the work until it ends.", again)}
        </Page>
    }
    .into_any()
}

fn progress(space_id: &str, work: &Work) -> AnyView {
    let Some(status) = work.status() else { return viewers::unexpected(work) };
    let decision = (work.needs_decision() == Some(true) || status == WorkStatus::NeedsYou).then(|| {
        ui::notice(
            Tone::Warning,
            "Someone in the space has to decide something before this can go on.",
            ui::external_link("Open in Endue", &links::space(space_id)),
        )
    });
    let outputs = work.outputs().filter(|outputs| !outputs.is_empty());
    let at = |iso: Option<String>| iso.is_some().then(|| ui::timestamp(iso));
    let facts = ui::facts(vec![
        ("Status", Some(status_badge(&status))),
        ("Started", at(work.started_at())),
        ("Finished", at(work.finished_at())),
        (
            "Outputs",
            outputs.map(|outputs| {
                outputs
                    .iter()
                    .map(|output| ui::badge(Tone::Neutral, &text::label_of(output)))
                    .collect_view()
                    .into_any()
            }),
        ),
    ]);
    view! {
        {decision}
        <div class="card">{facts}</div>
        {viewers::details("All that Endue reports", &work.0, false)}
    }
    .into_any()
}

fn status_badge(status: &WorkStatus) -> AnyView {
    use WorkStatus::*;
    let tone = match status {
        Done => Tone::Good,
        Queued | Preparing | InProgress | Running => Tone::Info,
        NeedsYou | Partial | PartlyDone | Paused => Tone::Warning,
        Failed => Tone::Danger,
        _ => Tone::Neutral,
    };
    ui::badge(tone, &text::humanized(status.as_str()))
}
