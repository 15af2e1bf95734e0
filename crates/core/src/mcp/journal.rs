//! Recording a tool call as it leaves, and collecting its reply afterwards.

use super::reply::{ANY_ID, is_event_stream};
use super::{Call, Client, ToolResult};
use crate::host::{Collected, Response};
use crate::http::{failure, is_success};
use crate::{CallOptions, Effect, Host, LocalFuture, Result};

/// Records when a tool call is with the server, for a caller that must know this after a crash.
pub trait Journal {
    /// Awaited just before each request leaves, after any wait for a rate limit or a token. An
    /// error stops the request.
    ///
    /// The answer may be a new, random write id that the journal has stored. A relay then holds
    /// the reply for [`Host::collect`].
    fn sending(&self) -> LocalFuture<'_, Result<Option<String>>>;

    /// The server did not act on that request, and the call is about to wait before its next one.
    fn refused(&self) -> LocalFuture<'_, Result<()>> {
        Box::pin(async { Ok(()) })
    }
}

impl<H: Host> Client<H> {
    /// What came of the call of the tool `name` that left under `write_id`, if a relay still holds
    /// that. It never sends the call. The outer error means that the relay could not be asked.
    pub(crate) async fn collect(
        &self,
        name: &H::Json,
        write_id: &str,
    ) -> Result<Option<Result<ToolResult<H::Json>>>> {
        let options = CallOptions::default();
        let call = self.new_call("tools/call", Effect::Write, &options);
        call.timer.start(self.host().now());
        let collecting = async {
            Ok(match self.host().collect(write_id).await? {
                Collected::Nothing => None,
                Collected::Failure(error) => Some(Err(error)),
                Collected::Reply(response) => Some(self.read_collected(&call, response).await?),
            })
        };
        let outcome = self.unless_closed(self.timed(&call, collecting)).await?;
        let read = |reply: Result<H::Json>| {
            ToolResult::read(name, reply.map_err(|error| error.decide_outcome(call.effect))?)
        };
        Ok(outcome.map(|reply| read(reply).map_err(|error| self.masked(error))))
    }

    /// A body that breaks off is no outcome of the call: the relay can be asked for it again. A
    /// stream may have ended early at the server, and would do so each time.
    async fn read_collected(
        &self,
        call: &Call<'_, H::Json>,
        response: H::Response,
    ) -> Result<Result<H::Json>> {
        if !is_success(response.status()) {
            return Ok(Err(failure(self.host(), response).await));
        }
        let is_stream = is_event_stream(&response);
        match self.read_reply(call, None, ANY_ID, response).await {
            Err(error) if error.is_transient() && !is_stream => Err(error),
            outcome => Ok(outcome),
        }
    }
}
