//! The calls to Endue that a turn needs, and what each outcome means for the turn.

use endue_core::endue::tools::{CallLiveAgent, InvokeAgent};
use endue_core::endue::{Status, Tool, WaitOptions, results};
use futures::channel::mpsc::UnboundedSender;
use serde_json::json;
use std::cell::Cell;
use std::rc::Rc;

use super::history::{Address, Answer, Conversation, PeerKind, State};
use crate::account::{Account, Json};
use crate::browser::locks::Lock;
use crate::browser::time;
use crate::ui::Problem;

pub enum Step {
    /// The slot is held for as long as the request holds a connection.
    Send(String, Lock),
    Wait,
    Check,
}

/// A state, and the session's id if it came with one.
pub type Progress = (State, Option<String>);

pub struct Requests<'a> {
    pub account: Account,
    pub address: &'a Address,
    pub turn: &'a str,
    pub conversation: Conversation,
    pub progress: UnboundedSender<Progress>,
}

impl Requests<'_> {
    /// Does a step. The last state that it reports is never an open one.
    pub async fn make(self, step: Step) {
        let end = match (step, self.conversation.peer.kind) {
            (Step::Send(text, slot), PeerKind::Agent) => self.invoke(text, slot).await,
            (Step::Send(text, _slot), PeerKind::Live) => self.call_live(text).await,
            (Step::Wait, _) => self.wait().await,
            (Step::Check, _) => self.check().await,
        };
        let _ = self.progress.unbounded_send(end.unwrap_or_else(|state| (state, None)));
    }

    async fn invoke(&self, input: String, slot: Lock) -> Result<Progress, State> {
        let client = self
            .account
            .client(InvokeAgent::SPEC.access)
            .await
            .map_err(|problem| State::NotSent(problem.message))?;
        let question = InvokeAgent {
            agent_id: self.conversation.peer.id.clone(),
            input,
            session_id: self.conversation.session.clone(),
        };
        let slot = Rc::new(Cell::new(Some(slot)));
        let asked = client.ask(question, &self.reporting(slot.clone())).await;
        let is_confirmed = slot.take().is_none();
        let error = match asked {
            Ok(turn) => return Ok(ended(&turn)),
            Err(error) => error,
        };
        let is_in_session = is_confirmed && error.session_id.is_some();
        let problem = Problem::from(error);
        of_strange_shape(&problem)
            .ok_or_else(|| if is_in_session { State::Interrupted(problem.message) } else { failed(problem) })
    }

    async fn call_live(&self, message: String) -> Result<Progress, State> {
        let call = CallLiveAgent {
            slug: self.conversation.peer.id.clone(),
            message,
            context_id: self.conversation.session.clone(),
        };
        let reply = self.account.call(call).await.map_err(failed)?;
        let (text, context) = (reply.reply(), reply.context_id());
        let result = text.is_none().then_some(reply.0);
        Ok((State::Ended(Answer { status: None, text, result, at: time::now() }), context))
    }

    async fn wait(&self) -> Result<Progress, State> {
        let session = self
            .conversation
            .session
            .clone()
            .ok_or_else(|| State::Unknown("Endue did not name the session.".into()))?;
        let waiting = async {
            let client = self.account.client(InvokeAgent::SPEC.access).await?;
            Ok(ended(&client.wait(&session, &self.reporting(Rc::default())).await?))
        };
        waiting
            .await
            .or_else(|problem: Problem| of_strange_shape(&problem).ok_or(State::Interrupted(problem.message)))
    }

    async fn check(&self) -> Result<Progress, State> {
        let cut_off = || State::Unknown("The page closed before the reply came.".into());
        let session = self.conversation.checkable_session().ok_or_else(cut_off)?;
        let _ = self.progress.unbounded_send((State::Checking, None));
        // Endue gives only a session's latest turn, which can be told from an earlier one only if that is known.
        let turns = self.address.turns().await;
        let mut earlier =
            turns.iter().rev().filter(|(id, _)| id.as_str() < self.turn).map(|(_, turn)| &turn.state);
        let Some(State::Ended(previous)) = earlier.find(|state| !matches!(state, State::NotSent(_))) else {
            return Err(State::Unknown("The message before this one has no known answer either, so Endue's latest answer could be to either. Look in Endue.".into()));
        };
        let previous = results::Turn(json!({ "status": previous.status, "output_text": previous.text }));
        let checking = async {
            let client = self.account.client(InvokeAgent::SPEC.access).await?;
            Ok(client.check(session, &previous, &self.reporting(Rc::default())).await?)
        };
        let found = checking.await.map_err(|problem: Problem| State::Unknown(problem.message))?;
        found.map(|turn| ended(&turn)).ok_or_else(|| {
            State::Unknown(
                "Endue's latest answer is still the earlier one, so this message has probably not run."
                    .into(),
            )
        })
    }

    /// Options that pass each status on, and give up `slot` once Endue has confirmed the run.
    fn reporting(&self, slot: Rc<Cell<Option<Lock>>>) -> WaitOptions<Json> {
        let progress = self.progress.clone();
        let on_status = move |status| {
            let Status::Reported(turn) = status else { return };
            slot.take();
            let turn = results::Turn(turn);
            let needs_approval = turn.status().as_deref() == Some("awaiting_approval");
            let state = if needs_approval { State::AwaitingApproval } else { State::Running };
            let _ = progress.unbounded_send((state, turn.session_id()));
        };
        WaitOptions { on_status: Some(Rc::new(on_status)), ..Default::default() }
    }
}

fn ended(turn: &results::Turn<Json>) -> Progress {
    let text = turn.output_text().filter(|text| !text.is_empty());
    let result = (text.is_none() || turn.error().is_some()).then(|| turn.detach().0);
    (State::Ended(Answer { status: turn.status(), text, result, at: time::now() }), turn.session_id())
}

/// A turn that cannot be followed may still hold the answer, so it is kept whole.
fn of_strange_shape(problem: &Problem) -> Option<Progress> {
    let turn: results::Turn = serde_json::from_str(problem.result.as_deref()?).ok()?;
    let session = turn.session_id();
    Some((State::Ended(Answer { status: None, text: None, result: Some(turn.0), at: time::now() }), session))
}

fn failed(problem: Problem) -> State {
    if problem.outcome_unknown { State::Unknown(problem.message) } else { State::NotSent(problem.message) }
}
