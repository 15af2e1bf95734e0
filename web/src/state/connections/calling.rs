//! Making a call from the console.

use endue_core::{CallOptions, Error, Json as _};
use futures::future::abortable;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::rc::Rc;

use super::{Server, Session};
use crate::platform::{Json, time};
use crate::state::calls::history::{self, Outcome};
use crate::state::calls::{Call, Request, Section, State};

impl Server {
    /// Sends a request, unless its item has a call under way.
    pub fn start_call(self, request: Request) {
        let is_busy =
            untrack(|| self.calls.of(request.section, &request.name).is_some_and(|call| call.is_running()));
        let Some(session) = self.session().filter(|_| !is_busy) else { return };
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

        self.calls.add(Call { request: request.clone(), began, state: state.clone() });

        spawn_local(async move {
            let entry = history::begin(&self.id(), self.storable(&request)).await;
            let (end, outcome) = match work.await {
                Ok(Ok((result, raw))) => {
                    (State::Done { result, raw, milliseconds: time::now() - began }, Outcome::Completed)
                }
                Ok(Err(error)) if error.outcome_unknown => (State::Failed(error), Outcome::Unknown),
                Ok(Err(error)) => (State::Failed(error), Outcome::Failed),
                Err(_) => (State::Cancelled, Outcome::Cancelled),
            };
            state.set(end);
            history::end(&self.id(), &entry, outcome).await;
        });
    }

    /// The request without this connection's secrets.
    pub fn storable(self, request: &Request) -> Request {
        request.masked(&self.secrets().masker())
    }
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
