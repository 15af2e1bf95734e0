//! One JSON-RPC request, from its first attempt to its result. The rule on repeats lives here.

use std::rc::Rc;
use std::task::{Context, Waker};

use super::client::BEST_EFFORT_TIMEOUT;
use super::handshake::client_info;
use super::mirrored_headers::standard_headers;
use super::session::Session;
use super::{Call, CallOptions, Client, Effect};
use crate::host::Response;
use crate::{Code, Error, Host, Json, LocalFuture, Millis, Reach, Result, error};

/// The pause before each repeat after a transient fault.
const REPEAT_DELAYS: [Millis; 2] = [200, 800];
const MAX_INPUT_ROUNDS: u32 = 20;
/// The pause before a round in which the server asks nothing and only wants to be called again.
const EMPTY_ROUND_DELAY: Millis = 250;

/// A result, and the session id that came with it.
pub(super) type Answer<J> = (J, Option<String>);

pub(super) fn message<J: Json>(method: &str, params: Option<J>) -> J {
    J::object().with_text("jsonrpc", "2.0").with_text("method", method).with_some("params", params)
}

impl<H: Host> Client<H> {
    /// Sends any request and returns its `result`. `effect` says whether it may be repeated.
    pub async fn request(
        &self,
        method: &str,
        params: H::Json,
        effect: Effect,
        options: &CallOptions<H::Json>,
    ) -> Result<H::Json> {
        self.send_with_input_rounds(&self.new_call(method, effect, options), params).await
    }

    /// Sends a request, and again with the answers whenever the server needs input first.
    pub(crate) fn send_with_input_rounds<'a>(
        &'a self,
        call: &'a Call<'a, H::Json>,
        params: H::Json,
    ) -> LocalFuture<'a, Result<H::Json>> {
        Box::pin(async move {
            let mut round = params.clone();
            for _ in 0..MAX_INPUT_ROUNDS {
                let (result, _) = self.send_with_retries(call, SessionChoice::Current, round).await?;
                match result.text("resultType").as_deref() {
                    None | Some("complete") => return Ok(result),
                    Some("input_required") => {}
                    Some(other) => {
                        let error =
                            error!(InvalidResponse, "The result has the unknown resultType \"{other}\".");
                        return Err(error.with_result(&result).may_have_run().decide_outcome(call.effect));
                    }
                }
                round = params.members().with_some("requestState", result.field("requestState"));
                match result.field("inputRequests") {
                    Some(questions) => {
                        round.set("inputResponses", self.unless_closed(self.answer_all(&questions)).await?);
                    }
                    None => self.pause(EMPTY_ROUND_DELAY).await?,
                }
            }
            Err(error!(TooLarge, "The server still asks for input after {MAX_INPUT_ROUNDS} rounds."))
        })
    }

    /// Sends a request that is part of the handshake.
    pub(super) fn send_in_handshake<'a>(
        &'a self,
        call: &'a Call<'a, H::Json>,
        offered: Option<&'a Rc<Session<H::Json>>>,
        params: H::Json,
    ) -> LocalFuture<'a, Result<Answer<H::Json>>> {
        self.send_with_retries(call, SessionChoice::Handshake(offered), params)
    }

    /// Makes attempts until one succeeds or another would be useless or unsafe.
    fn send_with_retries<'a>(
        &'a self,
        call: &'a Call<'a, H::Json>,
        choice: SessionChoice<'a, H::Json>,
        params: H::Json,
    ) -> LocalFuture<'a, Result<Answer<H::Json>>> {
        Box::pin(async move {
            let mut delays = REPEAT_DELAYS.into_iter();
            let mut may_renew = matches!(choice, SessionChoice::Current);
            let mut furthest = Reach::NotSent;
            let error = loop {
                let session = match choice {
                    SessionChoice::Current => Some(self.session()),
                    SessionChoice::Handshake(offered) => offered.cloned(),
                };
                let attempt = self.timed(call, self.attempt(call, session.as_ref(), &params));
                let mut error = match self.unless_closed(attempt).await {
                    Ok(answer) => return Ok(answer),
                    Err(error) => error,
                };
                // A timeout or a close knows nothing of the request that it cut off.
                if call.in_flight.take() {
                    error = error.may_have_run();
                }
                furthest = furthest.max(error.reach);

                let recovery =
                    if let Some(session) = session.filter(|s| may_renew && s.is_rejected_by(&error)) {
                        may_renew = false;
                        self.trace_retry(&error, 0);
                        self.renew_session(&session, call.timer.timeout()).await
                    } else if call.effect != Effect::Write
                        && error.is_transient()
                        && let Some(delay) = delays.next().map(|delay| error.retry_after_ms.unwrap_or(delay))
                        && delay <= call.timer.timeout()
                    {
                        self.trace_retry(&error, delay);
                        self.pause(delay).await
                    } else {
                        Err(error)
                    };
                if let Err(error) = recovery {
                    break error;
                }
            };
            Err(self.masked(error.with_reach(furthest).decide_outcome(call.effect).warn_if_outcome_unknown()))
        })
    }

    async fn attempt(
        &self,
        call: &Call<'_, H::Json>,
        session: Option<&Rc<Session<H::Json>>>,
        params: &H::Json,
    ) -> Result<Answer<H::Json>> {
        let id = self.next_id();
        call.id.set(id);
        let body = self.envelope(call, session.map(Rc::as_ref), id, params);
        let mut cancellation = Cancellation { client: self, call, session, id };
        let outcome = async {
            let response = self.exchange(call, session.map(Rc::as_ref), "POST", Some(&body)).await?;
            let session_id = if session.is_none() { response.header("mcp-session-id") } else { None };
            Ok((self.read_reply(call, session, id, response).await?, session_id))
        }
        .await;
        cancellation.session = None;
        call.in_flight.set(false);
        if let (Ok(_), Some(session)) = (&outcome, session) {
            session.unconfirmed.set(false);
        }
        outcome.map_err(|error| self.explain_cors(error, session.is_some_and(|session| session.id.is_none())))
    }

    pub(super) fn envelope(
        &self,
        call: &Call<'_, H::Json>,
        session: Option<&Session<H::Json>>,
        id: u64,
        params: &H::Json,
    ) -> Outgoing<H::Json> {
        let id = H::Json::number(id as f64);
        let modern = session.map(|session| session.revision).filter(|revision| revision.is_modern());
        // Progress keeps a long tool call alive, so it is asked for even if nobody listens.
        let wants_progress = call.options.on_progress.is_some()
            || (call.method == "tools/call" && !self.shared.service.skips_optional_messages);
        let mut params = params.clone();
        let mut headers = Vec::new();
        if modern.is_some() || wants_progress {
            let mut meta = params.field("_meta").map_or_else(Json::object, |meta| meta.members());
            if wants_progress {
                meta.set("progressToken", id.clone());
            }
            if let Some(revision) = modern {
                meta = meta
                    .with_text("io.modelcontextprotocol/protocolVersion", revision.as_str())
                    .with("io.modelcontextprotocol/clientCapabilities", self.capabilities(revision))
                    .with("io.modelcontextprotocol/clientInfo", client_info());
                headers = standard_headers(call.method, &params);
                headers.extend_from_slice(&call.headers);
            }
            params = params.members().with("_meta", meta);
        }
        Outgoing { message: message(call.method, Some(params)).with("id", id), headers }
    }

    /// Sends a message that has no reply: a notification, or an answer to the server.
    pub(super) fn send_one_way<'a>(
        &'a self,
        session: &'a Session<H::Json>,
        message: H::Json,
        timeout_ms: Option<Millis>,
    ) -> LocalFuture<'a, Result<()>> {
        Box::pin(async move {
            let options = CallOptions { timeout_ms, ..CallOptions::default() };
            let call = self.new_call("a notification", Effect::Read, &options);
            let body = Outgoing { message, headers: Vec::new() };
            let sent = self.timed(&call, self.exchange(&call, Some(session), "POST", Some(&body)));
            self.unless_closed(sent).await.map(Response::release).map_err(|error| self.masked(error))
        })
    }

    /// Like `send_one_way`, in the background. A failure shows only in the trace.
    pub(super) fn send_one_way_in_background(
        &self,
        session: Rc<Session<H::Json>>,
        message: H::Json,
        timeout_ms: Option<Millis>,
    ) {
        let client = self.clone();
        let mut task: LocalFuture<()> = Box::pin(async move {
            let _ = client.send_one_way(&session, message, timeout_ms).await;
        });
        // It is begun here, so that it leaves before whatever the caller sends next.
        if task.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {
            self.shared.host.spawn(task);
        }
    }

    /// A page is not told why CORS failed, so the likely header is named for it.
    fn explain_cors(&self, error: Error, sessionless: bool) -> Error {
        let advice = match (error.code, error.status) {
            (Code::Network, _) => {
                "If the server is up, its CORS preflight is the likely cause: it must allow this page's origin \
                 and the headers Authorization, Content-Type and Mcp-*. Otherwise call it through a relay."
            }
            (_, Some(400)) if sessionless => {
                "If the server uses sessions, CORS may be hiding its Mcp-Session-Id header from this page."
            }
            _ => return error,
        };
        if self.shared.host.is_cross_origin(self.url()) { error.advise(advice) } else { error }
    }
}

/// A JSON-RPC message, with the headers that describe it.
pub(super) struct Outgoing<J> {
    pub message: J,
    pub headers: Vec<(String, String)>,
}

enum SessionChoice<'a, J> {
    Current,
    Handshake(Option<&'a Rc<Session<J>>>),
}

/// Tells the server of a request that was dropped while it was live. From 2026-07-28 on, closing
/// the response says the same.
struct Cancellation<'a, H: Host> {
    client: &'a Client<H>,
    call: &'a Call<'a, H::Json>,
    session: Option<&'a Rc<Session<H::Json>>>,
    id: u64,
}

impl<H: Host> Drop for Cancellation<'_, H> {
    fn drop(&mut self) {
        let Some(session) = self.session.filter(|session| !session.revision.is_modern()) else { return };
        if self.call.in_flight.get() && !self.client.shared.service.skips_optional_messages {
            let params = H::Json::object().with("requestId", Json::number(self.id as f64));
            let cancelled = message("notifications/cancelled", Some(params));
            self.client.send_one_way_in_background(session.clone(), cancelled, Some(BEST_EFFORT_TIMEOUT));
        }
    }
}
