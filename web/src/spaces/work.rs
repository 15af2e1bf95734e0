//! Starting a piece of work, and following it.

use endue_core::endue::results::Work;
use endue_core::endue::tools::{GetWorkStatus, StartWork};
use endue_core::endue::{Status, Tool, WaitOptions, links};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

use super::RoomAddress;
use crate::account::Account;
use crate::browser::route::{self, Route};
use crate::browser::time;
use crate::storage::drafts::{Attempt, Draft};
use crate::storage::{Live, records};
use crate::ui::{self, Field, Load, Page, Tone, Write, text};
use crate::viewers;

const PER_PAGE: usize = 20;

/// Work begun in this browser. Endue has no tool that lists it.
#[derive(Clone, Serialize, Deserialize)]
struct Started {
    title: String,
    at: f64,
}

fn prefix(account: Account, space_id: &str) -> String {
    format!("work/{}/{space_id}/", account.id())
}

pub fn started_here(account: Account, space_id: &str) -> AnyView {
    let (started, space_id) =
        (Live::<Started>::new(prefix(account, space_id)), StoredValue::new(space_id.to_owned()));
    ui::live(move || {
        let all: Vec<_> =
            ui::sorted(&started.records.read(), |(_, left), (_, right)| right.at.total_cmp(&left.at))
                .cloned()
                .collect();
        let row = move |(id, work): &(String, Started)| {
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
                view! { <section class="stack"><h2>"Work that you started"</h2>{rows}</section> }
            })
            .into_any()
    })
}

pub fn start_button(account: Account, address: RoomAddress) -> AnyView {
    let open = RwSignal::new(false);
    let dialog = ui::dialog("Start work", open, move || start_form(account, address.clone()));
    (ui::button("plus", "Start work", move || open.set(true)), dialog).into_any()
}

fn start_form(account: Account, RoomAddress { space_id, room_id }: RoomAddress) -> AnyView {
    let place = format!("{}/work/{space_id}/{room_id}", account.id());
    let drafts = ["title", "instructions"].map(|field| Draft::new(&format!("{place}/{field}")));
    let ([title, instructions], write) = (drafts.each_ref().map(|draft| draft.text), Write::default());
    let start = move || {
        let [title, instructions] = [title, instructions].map(|typed| typed.get().trim().to_owned());
        let attempt = Attempt::of(&place, &format!("{title}\n{instructions}"));
        let (space_id, room_id, drafts) = (space_id.clone(), room_id.clone(), drafts.clone());
        write.run(async move {
            let client_request_id = Some(attempt.id.clone());
            let work = account
                .call(StartWork {
                    space_id: space_id.clone(),
                    room_id,
                    title: title.clone(),
                    instructions,
                    client_request_id,
                })
                .await?;
            let id = work.work_item_id().ok_or_else(|| {
                format!("The work has started, but Endue gave no id to follow it by. It sent: {}", work.0)
            })?;
            records::put(&format!("{}{id}", prefix(account, &space_id)), &Started { title, at: time::now() })
                .await;
            attempt.close();
            drafts.iter().for_each(Draft::clear);
            Route::to(&["spaces", &space_id, "work", &id]).go();
            Ok(())
        });
    };
    view! {
        <form class="stack" on:submit=ui::on_submit(start)>
            <p class="muted">"This opens a thread, in which the room's agents carry the work out."</p>
            <Field label="Title" value=title required=true prose=true />
            <Field label="Instructions" value=instructions hint="What should be done, and what a good result looks like." multiline=true required=true prose=true />
            {write.failure()}
            <div class="row end">{write.submit_button("Start")}</div>
        </form>
    }
    .into_any()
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
            {ui::live(move || latest.get().map(|work| progress(&space_id, &work)))}
            {following.view("This page follows the work until it ends.", again)}
        </Page>
    }
    .into_any()
}

fn progress(space_id: &str, work: &Work) -> AnyView {
    let Some(status) = work.status() else { return viewers::unexpected(work) };
    let decision = (work.needs_decision() == Some(true) || status == "needs_you").then(|| {
        ui::notice(
            Tone::Warning,
            "Someone in the space has to decide something before this can go on.",
            ui::external_link("Open in Endue", &links::space(space_id)),
        )
    });
    let outputs = work.outputs().filter(|outputs| !outputs.is_empty());
    let at = |iso: Option<String>| iso.is_some().then(|| ui::moment(iso));
    let facts = ui::facts(vec![
        ("Status", Some(ui::status_badge(&status))),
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
    view! { {decision}<div class="card">{facts}</div>{viewers::details("All that Endue reports", &work.0, false)} }.into_any()
}
