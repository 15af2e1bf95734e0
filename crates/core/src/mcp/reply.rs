//! Reading the reply to a request, from a JSON body or from a stream of events.

use std::rc::Rc;

use super::session::Session;
use super::sse::EventParser;
use super::{Call, Client, Effect};
use crate::host::Response;
use crate::http::{quote, read_text};
use crate::json::Kind;
use crate::{Code, Error, Host, Json, LocalFuture, Millis, Reach, Result, error};

const DEFAULT_RECONNECT_DELAY: Millis = 1_000;
const MAX_FRUITLESS_RECONNECTS: u32 = 3;
/// Stands for the id of a request that an earlier process sent. A client's own ids begin at 1.
pub(super) const ANY_ID: u64 = 0;

pub(super) type Events<H> = EventParser<<<H as Host>::Json as Json>::Bytes>;

/// Where a message arrived: in which session, and on behalf of which request.
pub(super) struct Context<'a, J> {
    pub call: &'a Call<'a, J>,
    pub session: Option<&'a Rc<Session<J>>>,
    pub id: u64,
}

pub(super) fn is_event_stream(response: &impl Response) -> bool {
    response
        .header("content-type")
        .is_some_and(|value| value.to_ascii_lowercase().starts_with("text/event-stream"))
}

impl<H: Host> Client<H> {
    pub(super) async fn read_reply(
        &self,
        call: &Call<'_, H::Json>,
        session: Option<&Rc<Session<H::Json>>>,
        id: u64,
        mut response: H::Response,
    ) -> Result<H::Json> {
        let context = Context { call, session, id };
        if is_event_stream(&response) {
            return result_of(&self.read_resumable(&context, response).await.map_err(Error::may_have_run)?);
        }
        let body = read_text::<H>(&mut response, self.shared.config.max_reply_bytes)
            .await
            .map_err(Error::may_have_run)?;
        match self.receive(&context, &body) {
            Some(reply) => result_of(&reply),
            None => {
                let (status, start) = (response.status(), quote(&body.to_plain_text()));
                let mut error = error!(
                    InvalidResponse,
                    "The server answered {} with HTTP {status} but no JSON-RPC reply. Check that the URL is an \
                     MCP endpoint. The body was: \"{start}\"",
                    call.method
                );
                error.status = Some(status);
                Err(error.may_have_run())
            }
        }
    }

    /// Reads a stream up to the reply, and picks it up again by GET if it breaks after an event id.
    #[inline(never)]
    fn read_resumable<'a>(
        &'a self,
        context: &'a Context<'a, H::Json>,
        response: H::Response,
    ) -> LocalFuture<'a, Result<H::Json>> {
        Box::pin(async move {
            let mut events = EventParser::new(self.shared.config.max_reply_bytes);
            let mut outcome = self.read_events(context, &mut events, response).await;
            let session = context.session.filter(|session| !session.revision.is_modern());
            let mut failures = 0;
            loop {
                let error = match outcome {
                    Ok(Some(reply)) => return Ok(reply),
                    Ok(None) => error!(Network, "The server ended the stream before its reply."),
                    Err(error) if error.is_transient() => error,
                    Err(error) => return Err(error),
                };
                let (Some(session), Some(last_id)) = (session, events.last_id.clone()) else {
                    return Err(error);
                };
                if failures >= MAX_FRUITLESS_RECONNECTS {
                    return Err(error);
                }
                let delay = events.retry.unwrap_or(DEFAULT_RECONNECT_DELAY * Millis::from(failures));
                self.trace_retry(&error, delay);
                self.shared.host.sleep(delay).await;

                // A call of its own, so that reconnecting does not restart the first one's timer.
                let mut reconnect = self.new_call(context.call.method, Effect::Read, context.call.options);
                reconnect.headers.push(("last-event-id".into(), last_id.clone()));
                outcome = match self.exchange(&reconnect, Some(session), "GET", None).await {
                    Ok(response) if is_event_stream(&response) => {
                        self.read_events(context, &mut events, response).await
                    }
                    Err(refusal) if refusal.is_transient() => Err(refusal),
                    _ => return Err(error),
                };
                // A server that sets `retry` and ends its streams cleanly is being polled on purpose.
                let is_polled = outcome.is_ok() && events.retry.is_some_and(|retry| retry > 0);
                failures = if is_polled || events.last_id != Some(last_id) { 0 } else { failures + 1 };
            }
        })
    }

    /// Handles a stream's messages, until the reply arrives or the stream ends.
    pub(super) fn read_events<'a>(
        &'a self,
        context: &'a Context<'a, H::Json>,
        events: &'a mut Events<H>,
        mut response: H::Response,
    ) -> LocalFuture<'a, Result<Option<H::Json>>> {
        Box::pin(async move {
            let ending = loop {
                match response.chunk().await {
                    Ok(Some(chunk)) => events.feed(&chunk)?,
                    ending => break ending,
                }
                while let Some(data) = events.next_event() {
                    if let Some(reply) = self.receive(context, &Json::from_utf8(&data)) {
                        response.release();
                        return Ok(Some(reply));
                    }
                }
            };
            // Some servers leave out the last blank line. A cut-off reply would not parse.
            let unfinished = H::Json::from_utf8(&events.end()).parse();
            match unfinished.filter(|message| is_reply(message, context.id)) {
                Some(reply) => Ok(Some(reply)),
                None => ending.map(|_| None),
            }
        })
    }

    /// Handles the message or the batch in `text`, and returns the awaited reply if it is there.
    fn receive(&self, context: &Context<'_, H::Json>, text: &H::Json) -> Option<H::Json> {
        let document = text.parse()?;
        let mut reply = None;
        let mut handle = |message: H::Json| {
            self.trace_message(&message);
            if is_reply(&message, context.id) {
                reply = Some(message);
            } else {
                self.handle_incoming(context, message);
            }
        };
        match document.kind() {
            Kind::Array => document.items().for_each(handle),
            _ => handle(document),
        }
        reply
    }
}

fn is_reply<J: Json>(message: &J, id: u64) -> bool {
    let is_ours = match message.field("id") {
        Some(_) if id == ANY_ID => true,
        Some(theirs) => theirs.to_f64() == Some(id as f64) || theirs.to_text() == Some(id.to_string()),
        // A server that could not read the request cannot name it.
        None => message.path(&["error", "code"]).is_some_and(|code| code.kind() == Kind::Number),
    };
    is_ours && message.field("method").is_none()
}

fn result_of<J: Json>(reply: &J) -> Result<J> {
    let Some(failure) = reply.field("error") else {
        let result = reply.field("result").filter(|result| result.kind() == Kind::Object);
        return result.ok_or_else(|| {
            error!(InvalidResponse, "The server's reply has neither a result nor an error.")
                .with_result(reply)
                .may_have_run()
        });
    };
    let code = failure.float("code").unwrap_or_default() as i32;
    let said = quote(&failure.text("message").unwrap_or_else(|| failure.to_plain_text()));
    let mut error =
        Error::formatted(Code::Rpc, format_args!("The server answered with error {code}: {said}"));
    error.rpc_code = Some(code);
    error.result = failure.field("data").map(|data| data.to_json_text());
    error.reach = Reach::of_rpc_code(code);
    Err(error)
}
