//! The stream on which a server sends what belongs to no request. Nothing ever waits for it.

use std::rc::Rc;

use super::reply::{Context, Events, is_event_stream};
use super::session::Session;
use super::{CallOptions, Client, Effect};
use crate::time::Priority;
use crate::{Code, Host, Json, Millis, Result};

const FIRST_DELAY: Millis = 1_000;
/// A stream that lasted this long was healthy, however it ended.
const HEALTHY_AFTER: Millis = 10_000;
const MAX_FAILURES: u32 = 6;

impl<H: Host> Client<H> {
    /// Listens for as long as `session` lasts, if the caller has a handler for what may come.
    pub(super) fn listen(&self, session: Rc<Session<H::Json>>) {
        let config = &self.shared.config;
        let may_be_asked = config.on_elicit.is_some() && session.id.is_some();
        if (config.on_notification.is_some() || may_be_asked) && !self.shared.service.skips_optional_messages
        {
            let client = self.clone();
            self.shared.host.spawn(Box::pin(async move {
                let _ = client.unless_closed(client.keep_listening(&session)).await;
            }));
        }
    }

    async fn keep_listening(&self, session: &Rc<Session<H::Json>>) -> Result<()> {
        let host = &self.shared.host;
        let mut events = Events::<H>::new(self.shared.config.max_reply_bytes);
        let mut failures = 0;
        while failures < MAX_FAILURES && Rc::ptr_eq(session, &self.session()) {
            let opened = host.now();
            match self.listen_once(session, &mut events).await {
                Ok(Ending::Dropped) => {}
                Err(error) if error.is_transient() || error.code == Code::Timeout => {}
                Ok(Ending::Final) | Err(_) => break,
            }
            failures = if host.now().saturating_sub(opened) > HEALTHY_AFTER { 0 } else { failures + 1 };
            host.sleep(events.retry.unwrap_or(FIRST_DELAY / 2) << failures).await;
        }
        Ok(())
    }

    async fn listen_once(&self, session: &Rc<Session<H::Json>>, events: &mut Events<H>) -> Result<Ending> {
        let options = CallOptions { priority: Priority::Background, ..CallOptions::default() };
        let mut call = self.new_call("subscriptions/listen", Effect::Read, &options);
        let id = self.next_id();
        let body = session.revision.is_modern().then(|| {
            let kinds = ["toolsListChanged", "promptsListChanged", "resourcesListChanged"];
            let wanted =
                kinds.into_iter().fold(H::Json::object(), |all, kind| all.with(kind, Json::boolean(true)));
            self.envelope(&call, Some(session), id, &H::Json::object().with("notifications", wanted))
        });
        call.headers.extend(events.last_id.clone().map(|last_id| ("last-event-id".into(), last_id)));
        let method = if body.is_some() { "POST" } else { "GET" };
        let response = self.timed(&call, self.exchange(&call, Some(session), method, body.as_ref())).await?;
        if !is_event_stream(&response) {
            return Ok(Ending::Final);
        }
        let context = Context { call: &call, session: Some(session), id };
        let reply = self.read_events(&context, events, response).await?;
        Ok(if reply.is_some() { Ending::Final } else { Ending::Dropped })
    }
}

enum Ending {
    /// The server has no stream to offer, or ended it on purpose.
    Final,
    Dropped,
}
