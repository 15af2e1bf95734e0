//! The one Durable Object that holds the key's budget, the caps and the runs under way.

use std::rc::Rc;

use endue_core::{Host, Millis, Slots};
use endue_fetch::Fetch;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use web_sys::Request;

use super::command::{Action, Command, Question};
use super::following::Following;
use super::ledger::{DAY, Ledger};
use super::refusal::Refusal;
use super::settings::Settings;
use super::turn::{Stage, Turn};
use super::upstream::Upstream;
use super::{events, usage};
use crate::web::{self, Reply};
use crate::worker::durable::Store;
use crate::worker::env::Env;

const MAX_TURNS: usize = 100;
/// A conversation is given whole, and the object has 128 MB for all of them.
const MAX_CONVERSATION_BYTES: usize = 500_000;
/// Cloudflare evicts an object that hears nothing for 70 s, whatever it is waiting for.
const KEEP_AWAKE: Millis = 30_000;

#[wasm_bindgen]
pub struct Desk(Rc<State>);

pub struct State {
    pub host: Fetch,
    pub settings: Settings,
    pub ledger: Ledger,
    pub upstream: Upstream,
    pub slots: Slots,
    pub following: Following,
}

#[wasm_bindgen]
impl Desk {
    /// Takes up the runs that were under way when the object last stopped.
    #[wasm_bindgen(constructor)]
    pub fn new(store: Store, env: JsValue) -> Result<Self, JsValue> {
        let settings = Settings::read(&Env(env)).map_err(|complaint| JsError::new(&complaint))?;
        let settings = settings.ok_or_else(|| JsError::new("The gateway is off."))?;
        let state = Rc::new(State {
            host: Fetch::default(),
            slots: Slots::new(settings.open_questions),
            upstream: Upstream::new(store.clone(), &settings),
            ledger: Ledger(store),
            following: Following::default(),
            settings,
        });
        state.ledger.open_turns()?.iter().try_for_each(|turn| state.follow(turn))?;
        Ok(Self(state))
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<Response>")]
    pub fn fetch(&self, request: Request) -> Promise {
        let state = Rc::clone(&self.0);
        web::answer(async move {
            let command = gloo_net::http::Request::from(request).text().await.map_err(JsError::from)?;
            state.obey(serde_json::from_str(&command).map_err(JsError::from)?)
        })
    }

    pub fn alarm(&self) -> Result<(), JsValue> {
        let State { host, ledger, settings, following, .. } = &*self.0;
        let now = host.now();
        ledger.0.wake_at(now + if following.is_empty() { DAY } else { KEEP_AWAKE });
        let kept_since = now.saturating_sub(settings.keep_days as Millis * DAY);
        ledger.expire_before(kept_since, |conversation| following.stage(conversation).is_some())
    }
}

impl State {
    pub fn stay_awake(&self) {
        self.ledger.0.wake_at(self.host.now() + KEEP_AWAKE);
    }

    /// Never waits, so no other request can come between a check and its write.
    fn obey(self: &Rc<Self>, Command { conversation, action }: Command) -> Reply {
        let turns = self.ledger.conversation(&conversation)?;
        turns.last().map(|last| self.follow(last)).transpose()?;
        let find = |id: &str| turns.iter().find(|turn| turn.id == id);
        let not_found = || Refusal::new(404, "not_found", "You have no such conversation or turn.").into();
        match action {
            Action::History => {
                // One tree at a time, since a tree is many times the size of its text.
                let views: Vec<_> = turns.iter().map(|turn| turn.view().to_string()).collect();
                web::own(200, "application/json", &format!("{{\"turns\":[{}]}}", views.join(",")))
            }
            Action::Show { turn } => find(&turn).map_or_else(not_found, |turn| web::json(200, &turn.view())),
            Action::Watch { turn } => {
                find(&turn).map_or_else(not_found, |turn| events::stream(self, turn.clone()))
            }
            Action::Ask { turn, question, address } => match find(&turn) {
                Some(earlier) if earlier.input == question.input => web::json(200, &earlier.view()),
                Some(_) => {
                    Refusal::new(409, "id_taken", "This turn id was used for another question.").into()
                }
                None => match self.next_turn(conversation, &turns, turn, question, address) {
                    Ok(turn) => self.accept(&turn, turns.last()),
                    Err(refusal) => refusal.into(),
                },
            },
        }
    }

    fn next_turn(
        &self,
        conversation: String,
        turns: &[Turn],
        id: String,
        question: Question,
        address: String,
    ) -> Result<Turn, Refusal> {
        let last = turns.last();
        let agent = self.settings.agent(question.agent.as_deref().or(last.map(|last| last.agent.as_str())));
        let agent = agent
            .ok_or_else(|| Refusal::new(403, "agent_not_listed", "This agent is not available here."))?;
        if last.is_some_and(Turn::is_open) {
            return Err(Refusal::new(409, "busy", "Please wait for the answer to your last question."));
        }
        let is_full =
            turns.len() >= MAX_TURNS || turns.iter().map(Turn::size).sum::<usize>() > MAX_CONVERSATION_BYTES;
        if is_full || last.is_some_and(|last| last.agent_id != agent.id) {
            return Err(Refusal::new(
                409,
                "conversation_over",
                "This conversation cannot go on. Please start a new one.",
            ));
        }
        Ok(Turn {
            conversation,
            number: turns.len(),
            id,
            agent: agent.name.clone(),
            agent_id: agent.id.clone(),
            input: question.input,
            address,
            asked_at: self.host.now(),
            stage: Stage::Queued,
        })
    }

    fn accept(self: &Rc<Self>, turn: &Turn, previous: Option<&Turn>) -> Reply {
        if let Some(refusal) = usage::spend(&self.ledger.0, &self.settings, turn)? {
            return refusal.into();
        }
        self.ledger.add(turn, previous)?;
        self.follow(turn)?;
        web::json(202, &turn.view())
    }
}
