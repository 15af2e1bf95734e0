//! Calls under way and their outcomes. They belong to the connection, so they outlast their screen.

use endue_core::{CallOptions, Error, Json as _};
use futures::future::{AbortHandle, abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

use super::{Section, history, uri_template};
use crate::account::Json;
use crate::browser::time;
use crate::connections::{Link, Session};

/// Results can be large, so only the latest few are kept.
const MAX_OUTCOMES: usize = 10;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub section: Section,
    /// The item's key.
    pub name: String,
    /// JSON text.
    pub arguments: String,
}

impl Request {
    pub fn parsed_arguments(&self) -> Json {
        Json::string(&self.arguments).parse().unwrap_or_else(Json::object)
    }

    pub fn uri(&self) -> String {
        let arguments = self.parsed_arguments();
        uri_template::expand(&self.name, |name| {
            arguments.entry(&Json::string(name)).map(|value| value.to_plain_text())
        })
    }
}

#[derive(Clone)]
pub enum State {
    /// With the latest progress notification's `params`.
    Running(AbortHandle, Option<Json>),
    Cancelled,
    /// A tool's result has the core's `data`, `text`, `issues`, `truncated` and `hint` beside its own members.
    Done {
        result: Json,
        raw: Json,
        milliseconds: f64,
    },
    Failed(Error),
}

#[derive(Clone)]
pub struct Call {
    pub request: Request,
    pub began: f64,
    pub state: ArcRwSignal<State>,
}

#[derive(Clone, Copy, Default)]
pub struct Calls {
    latest: RwSignal<Vec<Call>>,
    /// A request for its item's screen to take up, and whether to run it too.
    pub handed_over: StoredValue<Option<(Request, bool)>>,
}

impl Call {
    pub fn is_running(&self) -> bool {
        matches!(*self.state.read(), State::Running(..))
    }
}

impl Calls {
    pub fn of(self, section: Section, name: &str) -> Option<Call> {
        self.latest
            .read()
            .iter()
            .find(|call| call.request.section == section && call.request.name == name)
            .cloned()
    }

    pub fn any_running(self) -> bool {
        untrack(|| self.latest.read().iter().any(Call::is_running))
    }

    /// Forgets outcomes that no longer hold, as after a change of company.
    pub fn forget_ended(self) {
        untrack(|| self.latest.write().retain(Call::is_running));
    }
}

/// Sends a request, unless its item has a call under way.
pub fn start(link: Link, request: Request) {
    let is_busy =
        untrack(|| link.calls.of(request.section, &request.name).is_some_and(|call| call.is_running()));
    let Some(session) = link.session().filter(|_| !is_busy) else { return };
    let (state, began) = (ArcRwSignal::new(State::Cancelled), time::now());
    let reporting = state.clone();
    let on_progress = move |params| {
        if let State::Running(_, progress) = &mut *reporting.write() {
            *progress = Some(params);
        }
    };
    let (work, handle) = abortable(send(
        session,
        request.clone(),
        CallOptions { on_progress: Some(Rc::new(on_progress)), ..Default::default() },
    ));
    state.set(State::Running(handle, None));

    let mut latest = link.calls.latest.get_untracked();
    latest.retain(|call| (call.request.section, &call.request.name) != (request.section, &request.name));
    latest.insert(0, Call { request: request.clone(), began, state: state.clone() });
    let kept = latest
        .into_iter()
        .enumerate()
        .filter(|(age, call)| *age < MAX_OUTCOMES || untrack(|| call.is_running()));
    link.calls.latest.set(kept.map(|(_, call)| call).collect());

    spawn_local(async move {
        let entry = history::begin(link, &request).await;
        let (end, verdict) = match work.await {
            Ok(Ok((result, raw))) => {
                (State::Done { result, raw, milliseconds: time::now() - began }, "completed")
            }
            Ok(Err(error)) if error.outcome_unknown => (State::Failed(error), "unknown"),
            Ok(Err(error)) => (State::Failed(error), "failed"),
            Err(_) => (State::Cancelled, "cancelled"),
        };
        state.set(end);
        history::end(link, &entry, verdict).await;
    });
}

async fn send(session: Session, request: Request, options: CallOptions<Json>) -> Result<(Json, Json), Error> {
    let arguments = request.parsed_arguments();
    let result = match request.section {
        Section::Tools => {
            let result = session.call(&request.name, arguments, &options).await?;
            let raw = result.raw.members();
            return Ok((result.into_json(), raw));
        }
        Section::Prompts => session.client.prompt(&request.name, arguments, &options).await?,
        Section::Resources => session.client.read_resource(&request.uri(), &options).await?,
    };
    Ok((result.clone(), result))
}
