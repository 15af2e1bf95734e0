//! Taking a turn from its question to its answer, whether or not the visitor is still there.

use std::rc::Rc;

use endue_core::endue::tools::InvokeAgent;
use endue_core::endue::{Status, WaitOptions, results};
use endue_core::{Code, Error, Host, Millis};
use endue_fetch::JsJson;
use serde_json::json;
use wasm_bindgen::JsValue;
use web_sys::console;

use super::desk::State;
use super::turn::{Stage, Turn};
use super::usage;

/// A run that outlasts this, as one that awaits approval can, is polled again only when its visitor looks.
const FOLLOW_FOR: Millis = 15 * 60_000;
const PAUSE_AFTER_OUTAGE: Millis = 10_000;
/// A failure of `get_session` can mean that the session is gone, or only that Endue stumbled.
const LOOKS_BEFORE_GIVING_UP: usize = 3;
/// In characters. With the longest question, and however they are escaped, it fits Cloudflare's 2 MB for a value.
const MAX_ANSWER: usize = 100_000;

impl State {
    /// Starts a task for an open turn, unless it has one.
    pub fn follow(self: &Rc<Self>, turn: &Turn) -> Result<(), JsValue> {
        if !turn.is_open() || self.following.stage(&turn.conversation).is_some() {
            return Ok(());
        }
        self.ledger.mark_open(turn, true)?;
        if self.following.is_empty() {
            self.stay_awake();
        }
        self.following.set(turn);
        let run = Rc::new(Run { desk: Rc::clone(self), turn: turn.clone() });
        self.host.spawn(Box::pin(run.finish()));
        Ok(())
    }
}

struct Run {
    desk: Rc<State>,
    /// As it was when the task began.
    turn: Turn,
}

impl Run {
    async fn finish(self: Rc<Self>) {
        let stage = self.outcome().await;
        let finished = stage.and_then(|stage| self.record(stage));
        if let Err(thrown) = finished.and_then(|()| self.desk.ledger.mark_open(&self.turn, false)) {
            console::error_1(&thrown);
            // A watcher would start the turn again at once.
            self.desk.host.sleep(PAUSE_AFTER_OUTAGE).await;
        }
        self.desk.following.remove(&self.turn.conversation);
    }

    async fn outcome(self: &Rc<Self>) -> Result<Stage, JsValue> {
        let mut earlier = self.desk.ledger.conversation(&self.turn.conversation)?;
        earlier.truncate(self.turn.number);
        if self.turn.stage == Stage::Queued {
            let error = match self.ask(earlier.iter().rev().find_map(Turn::session_id)).await {
                Ok(result) => return Ok(self.stage_of(&result)),
                Err(error) => error,
            };
            self.log(&error);
            match self.stage() {
                running @ Stage::Running { .. } if may_pass(&error) => return Ok(running),
                Stage::Running { .. } => {}
                Stage::Sending if error.outcome_unknown => {}
                _ => return self.refused(&error),
            }
        }
        Ok(self.look_for_answer(&earlier).await)
    }

    async fn ask(self: &Rc<Self>, session_id: Option<&str>) -> endue_core::Result<results::Turn<JsJson>> {
        let Turn { agent_id, input, .. } = self.turn.clone();
        let question = InvokeAgent { agent_id, input, session_id: session_id.map(Into::into) };
        self.desk.upstream.endue().await?.ask(question, &self.options()).await
    }

    fn refused(&self, error: &Error) -> Result<Stage, JsValue> {
        // A tool that ran and reported a failure may have spent money first, whatever it says.
        let is_from_tool = error.result.is_some() && error.status.is_none();
        if !is_from_tool {
            usage::refund(&self.desk.ledger.0, &self.turn)?;
        }
        Ok(Stage::Refused)
    }

    /// The answer may be paid for, so the turn stays open through a fault that may pass.
    async fn look_for_answer(self: &Rc<Self>, earlier: &[Turn]) -> Stage {
        for _ in 0..LOOKS_BEFORE_GIVING_UP {
            let found = match self.stage() {
                Stage::Running { session_id, .. } => self.wait(&session_id).await,
                _ => self.recover(earlier).await,
            };
            let error = match found {
                Ok(stage) => return stage,
                Err(error) => error,
            };
            self.log(&error);
            self.desk.host.sleep(PAUSE_AFTER_OUTAGE).await;
            if may_pass(&error) {
                return self.stage();
            }
        }
        Stage::Unknown
    }

    async fn wait(self: &Rc<Self>, session_id: &str) -> endue_core::Result<Stage> {
        let result = self.desk.upstream.endue().await?.wait(session_id, &self.options()).await?;
        Ok(self.stage_of(&result))
    }

    /// Looks for the answer to a question that may have run. That takes a session whose last turn is known,
    /// or an older answer could pass for this one.
    async fn recover(self: &Rc<Self>, earlier: &[Turn]) -> endue_core::Result<Stage> {
        let last_sent = earlier.iter().rfind(|turn| turn.stage != Stage::Refused).map(|turn| &turn.stage);
        let Some(Stage::Ended { session_id: Some(session_id), status, answer }) = last_sent else {
            return Ok(Stage::Unknown);
        };
        let previous = results::Turn(json!({ "status": status, "output_text": answer }));
        let found = self.desk.upstream.endue().await?.check(session_id, &previous, &self.options()).await?;
        // What was stored may have been cut or masked, so the comparison is made again in that form.
        let found = found.map(|found| self.stage_of(&found)).filter(|found| Some(found) != last_sent);
        Ok(found.unwrap_or(Stage::Unknown))
    }

    fn options(self: &Rc<Self>) -> WaitOptions<JsJson> {
        let run = Rc::clone(self);
        let on_status = move |status| {
            let stage = match status {
                Status::Sending => Stage::Sending,
                Status::Reported(result) if results::Turn(JsJson::clone(&result)).is_waiting() => {
                    run.stage_of(&results::Turn(result))
                }
                _ => return,
            };
            // A write that fails also resets the object, so the question does not leave unrecorded.
            if let Err(thrown) = run.record(stage) {
                console::error_1(&thrown);
            }
        };
        WaitOptions {
            timeout_ms: Some(FOLLOW_FOR),
            on_status: Some(Rc::new(on_status)),
            slots: Some(self.desk.slots.clone()),
            journal: None,
        }
    }

    fn stage_of(&self, result: &results::Turn<JsJson>) -> Stage {
        let status = result.status().unwrap_or_else(|| "unknown".into());
        match result.session_id() {
            Some(session_id) if result.is_waiting() => Stage::Running { session_id, status },
            None if result.is_waiting() => self.stage(),
            session_id => Stage::Ended {
                session_id,
                status,
                answer: result.output_text().map(|text| self.publishable(&text)),
            },
        }
    }

    /// An agent may know its owner's key, and may be talked into saying it.
    fn without_key(&self, text: &str) -> String {
        text.replace(self.desk.settings.key.expose(), "[redacted]")
    }

    fn publishable(&self, answer: &str) -> String {
        let mut answer = self.without_key(answer);
        if let Some((end, _)) = answer.char_indices().nth(MAX_ANSWER) {
            answer.replace_range(end.., "\n\n[The answer was cut here.]");
        }
        answer
    }

    fn stage(&self) -> Stage {
        self.desk.following.stage(&self.turn.conversation).unwrap_or_else(|| self.turn.stage.clone())
    }

    fn record(&self, stage: Stage) -> Result<(), JsValue> {
        let turn = Turn { stage, ..self.turn.clone() };
        self.desk.ledger.save(&turn)?;
        self.desk.following.set(&turn);
        Ok(())
    }

    fn log(&self, error: &Error) {
        let line = format!("A question to the agent \"{}\" failed: {error}", self.turn.agent);
        console::error_1(&self.without_key(&line).into());
    }
}

fn may_pass(error: &Error) -> bool {
    !matches!(error.code, Code::Tool | Code::Rpc | Code::InvalidResponse | Code::TooLarge)
}
