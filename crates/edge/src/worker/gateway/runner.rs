//! The core's conversation machine over the gateway's storage. It runs whether or not the visitor is still there.

use std::any::Any;
use std::rc::Rc;

use endue_core::endue::conversation::{self, History, Policy, Recipient, Store, Turn};
use endue_core::{Host, Millis};
use wasm_bindgen::JsValue;
use web_sys::console;

use super::caps;
use super::object::GatewayState;
use super::record::{Asker, Record};
use super::upstream::Upstream;
use crate::worker::durable::storage_failure;

const POLICY: Policy = Policy {
    hold_for: 2 * 60_000,
    stale_after: None,
    // A run that outlasts this, as one that awaits approval can, is polled again only when its visitor looks.
    follow_for: Some(15 * 60_000),
    renews_session: true,
    has_relay: false,
    // With the longest question, and however they are escaped, this fits Cloudflare's 2 MB for a value.
    max_answer_characters: Some(100_000),
};
/// A watcher starts a conversation that has stopped again at once.
const PAUSE_AFTER_FAILURE: Millis = 10_000;

pub type Conversation = conversation::Conversation<Records, Upstream>;

impl GatewayState {
    /// `asker` is recorded with each turn that is queued through this handle.
    pub fn conversation(self: &Rc<Self>, id: &str, asker: Asker) -> Conversation {
        let recipient = Recipient::Agent { agent_id: asker.agent_id.clone() };
        let records = Records { gateway: Rc::clone(self), conversation: id.into(), asker };
        Conversation::new(recipient, records, self.upstream.clone(), POLICY)
    }

    /// Runs the conversation of an unfinished turn, unless it is being run.
    pub fn resume(self: &Rc<Self>, record: &Record) -> Result<(), JsValue> {
        if record.turn.is_unfinished() && !self.running.contains(&record.conversation) {
            self.turns.mark_open(record, true)?;
            self.run(&record.conversation, self.conversation(&record.conversation, record.asker.clone()));
        }
        Ok(())
    }

    pub fn run(self: &Rc<Self>, id: &str, conversation: Conversation) {
        if self.running.is_empty() {
            self.stay_awake();
        }
        self.running.enter(id);
        let (gateway, id) = (Rc::clone(self), id.to_owned());
        self.host.spawn(Box::pin(async move {
            if let Err(error) = conversation.run().await {
                console::error_1(&format!("A conversation is left until its visitor looks: {error}").into());
                gateway.turns.set_aside(&id).unwrap_or_else(|thrown| console::error_1(&thrown));
                if error.code != endue_core::Code::Timeout {
                    gateway.host.sleep(PAUSE_AFTER_FAILURE).await;
                }
            }
            gateway.running.leave(&id);
        }));
    }
}

/// One conversation's records. No call waits, so no other request can come between a read and its write.
pub struct Records {
    gateway: Rc<GatewayState>,
    conversation: String,
    asker: Asker,
}

impl Store for Records {
    async fn history(&self) -> endue_core::Result<History> {
        let records = self.gateway.turns.conversation(&self.conversation).map_err(storage_failure)?;
        Ok(records.into_iter().map(|record| record.turn).collect())
    }

    async fn change(&self, change: &dyn Fn(&History) -> Option<Turn>) -> endue_core::Result<bool> {
        let records = self.gateway.turns.conversation(&self.conversation).map_err(storage_failure)?;
        let Some(turn) = change(&records.iter().map(|record| record.turn.clone()).collect()) else {
            return Ok(false);
        };
        self.save(&records, turn).map_err(storage_failure)?;
        self.gateway.running.announce(&self.conversation);
        Ok(true)
    }

    async fn lock(&self) -> Box<dyn Any> {
        Box::new(
            self.gateway
                .running
                .lock(&self.conversation)
                .acquire(&self.gateway.host, Millis::MAX, &|| ())
                .await,
        )
    }
}

impl Records {
    fn save(&self, records: &[Record], mut turn: Turn) -> Result<(), JsValue> {
        let turns = &self.gateway.turns;
        if let conversation::State::Ended(answer) = &mut turn.state {
            // It can be of any size, and visitors never see it.
            answer.result = None;
        }
        let before = records.iter().find(|record| record.turn.message.id == turn.message.id);
        let same_attempt = before.filter(|before| before.turn.number == turn.number);
        let record = Record {
            conversation: self.conversation.clone(),
            place: before.map_or(records.len(), |before| before.place),
            asker: same_attempt.map_or(&self.asker, |before| &before.asker).clone(),
            turn,
        };
        turns.save(&record, before)?;
        if same_attempt.is_none() {
            turns.postpone_expiry(&record, records.last())?;
        }
        if record.turn.is_not_sent() {
            caps::refund(&turns.0, &record.asker.address, record.turn.asked_at)?;
        }
        if let Some(reason) = failure(&record).filter(|reason| before.and_then(failure) != Some(reason)) {
            console::error_1(
                &format!("A question to the agent \"{}\" failed: {reason}", record.asker.agent).into(),
            );
        }
        Ok(())
    }
}

fn failure(record: &Record) -> Option<&String> {
    match &record.turn.state {
        conversation::State::NotSent { reason, .. } => Some(reason),
        conversation::State::InDoubt(doubt) => Some(&doubt.reason),
        _ => None,
    }
}
