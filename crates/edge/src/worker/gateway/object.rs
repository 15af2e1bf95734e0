//! The one Durable Object that holds the key's budget, the caps and the runs under way.

use std::rc::Rc;

use endue_core::endue::conversation::Message;
use endue_core::{Host, Millis};
use endue_fetch::Fetch;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use web_sys::Request;

use super::command::{Action, Command, Question};
use super::record::{Asker, Record};
use super::refusal::Refusal;
use super::running::Running;
use super::settings::Settings;
use super::turn_store::{DAY, TurnStore};
use super::upstream::Upstream;
use super::{caps, events};
use crate::web::{self, Reply};
use crate::worker::durable::Store;
use crate::worker::env::Env;

const MAX_TURNS: usize = 100;
/// A conversation is given whole, and the object has 128 MB for all of them.
const MAX_CONVERSATION_BYTES: usize = 500_000;
/// Cloudflare evicts an object that hears nothing for 70 s, whatever it is waiting for.
const KEEP_AWAKE: Millis = 30_000;

#[wasm_bindgen]
pub struct GatewayObject(Rc<GatewayState>);

pub struct GatewayState {
    pub host: Fetch,
    pub settings: Settings,
    pub turns: TurnStore,
    pub upstream: Upstream,
    pub running: Running,
}

#[wasm_bindgen]
impl GatewayObject {
    /// Takes up the runs that were under way when the object last stopped.
    #[wasm_bindgen(constructor)]
    pub fn new(store: Store, env: JsValue) -> Result<Self, JsValue> {
        let settings = Settings::read(&Env(env)).map_err(|complaint| JsError::new(&complaint))?;
        let settings = settings.ok_or_else(|| JsError::new("The gateway is off."))?;
        let state = Rc::new(GatewayState {
            host: Fetch::default(),
            upstream: Upstream::new(store.clone(), &settings)?,
            turns: TurnStore(store),
            running: Running::default(),
            settings,
        });
        state.turns.open_turns()?.iter().try_for_each(|record| state.resume(record))?;
        Ok(Self(state))
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<Response>")]
    pub fn fetch(&self, request: Request) -> Promise {
        let state = Rc::clone(&self.0);
        web::answer(async move {
            let command = gloo_net::http::Request::from(request).json().await.map_err(JsError::from)?;
            state.execute(command).await
        })
    }

    pub fn alarm(&self) -> Result<(), JsValue> {
        let GatewayState { host, turns, settings, running, .. } = &*self.0;
        let now = host.now();
        turns.0.wake_at(now + if running.is_empty() { DAY } else { KEEP_AWAKE });
        let kept_since = now.saturating_sub(settings.keep_days as Millis * DAY);
        turns.expire_before(kept_since, |conversation| running.contains(conversation))
    }
}

impl GatewayState {
    pub fn stay_awake(&self) {
        self.turns.0.wake_at(self.host.now() + KEEP_AWAKE);
    }

    /// Its awaits are all ready at once, so no other request can come between a check and its write.
    async fn execute(self: &Rc<Self>, Command { conversation, action }: Command) -> Reply {
        let records = self.turns.conversation(&conversation)?;
        records.iter().try_for_each(|record| self.resume(record))?;
        let find = |id: &str| records.iter().find(|record| record.turn.message.id == id);
        let not_found = || Refusal::new(404, "not_found", "You have no such conversation or turn.").into();
        match action {
            Action::History => {
                // One tree at a time, since a tree is many times the size of its text.
                let views: Vec<_> = records.iter().map(|record| record.view().to_string()).collect();
                web::own(200, "application/json", &format!("{{\"turns\":[{}]}}", views.join(",")))
            }
            Action::Show { turn } => {
                find(&turn).map_or_else(not_found, |record| web::json(200, &record.view()))
            }
            Action::Watch { turn } => {
                find(&turn).map_or_else(not_found, |record| events::stream(self, record.clone()))
            }
            Action::Ask { turn, question, address } => match find(&turn) {
                Some(earlier) if earlier.turn.message.text != question.input => {
                    Refusal::new(409, "id_taken", "This turn id was used for another question.").into()
                }
                Some(earlier) if !(question.retry && earlier.turn.is_not_sent()) => {
                    web::json(200, &earlier.view())
                }
                _ => match self.admit(&records, &turn, &question, address) {
                    Ok(asker) => {
                        let message = Message { id: turn, text: question.input, ..Message::default() };
                        self.accept(&conversation, asker, message).await
                    }
                    Err(refusal) => refusal.into(),
                },
            },
        }
    }

    /// Checks that the conversation has room for the turn `id`, which may be in it as a refused one.
    fn admit(
        &self,
        records: &[Record],
        id: &str,
        question: &Question,
        address: String,
    ) -> Result<Asker, Refusal> {
        let last = records.last().map(|last| &last.asker);
        let agent = self.settings.agent(question.agent.as_deref().or(last.map(|last| last.agent.as_str())));
        let agent = agent
            .ok_or_else(|| Refusal::new(403, "agent_not_listed", "This agent is not available here."))?;
        if records.iter().any(|record| record.turn.is_open()) {
            return Err(Refusal::new(409, "busy", "Please wait for the answer to your last question."));
        }
        let others = || records.iter().filter(|record| record.turn.message.id != id);
        let is_full = others().count() >= MAX_TURNS
            || others().map(Record::size).sum::<usize>() > MAX_CONVERSATION_BYTES;
        if is_full || last.is_some_and(|last| last.agent_id != agent.id) {
            return Err(Refusal::new(
                409,
                "conversation_over",
                "This conversation cannot go on. Please start a new one.",
            ));
        }
        Ok(Asker { agent: agent.name.clone(), agent_id: agent.id.clone(), address })
    }

    async fn accept(self: &Rc<Self>, id: &str, asker: Asker, message: Message) -> Reply {
        if let Some(refusal) =
            caps::spend(&self.turns.0, &self.settings.caps, &asker.address, self.host.now())?
        {
            return refusal.into();
        }
        let (conversation, turn) = (self.conversation(id, asker), message.id.clone());
        if !conversation.add(message).await.map_err(JsError::from)? {
            conversation.retry(&turn).await.map_err(JsError::from)?;
        }
        self.run(id, conversation);
        web::json(202, &self.turns.conversation(id)?.last().ok_or("The turn was not stored.")?.view())
    }
}
