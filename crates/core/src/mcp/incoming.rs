//! What a server sends of its own accord: notifications and questions.

use super::reply::Context;
use super::{Client, Elicitation};

use crate::{Code, Host, Json, LocalFuture, Result, Setting, WebUrl, error};

/// More than this at once is a flood, and goes unanswered.
const MAX_OPEN_QUESTIONS: usize = 64;

impl<H: Host> Client<H> {
    pub(super) fn handle_incoming(&self, context: &Context<'_, H::Json>, message: H::Json) {
        let Some(method) = message.text("method") else { return };
        if let Some(id) = message.field("id") {
            return self.respond(context, id, message);
        }
        if method == "notifications/progress" {
            let params = message.field("params").unwrap_or_else(Json::object);
            if params
                .field("progressToken")
                .is_none_or(|token| token.to_plain_text() == context.id.to_string())
            {
                context.call.timer.progress(self.shared.host.now());
                if let Some(on_progress) = &context.call.options.on_progress {
                    on_progress(params);
                }
            }
            return;
        }
        if method == "notifications/tools/list_changed" {
            self.forget_tools();
        }
        if let Some(on_notification) = &self.shared.config.on_notification {
            on_notification(message);
        }
    }

    /// Answers in the background, so that the stream is still read while a person thinks.
    fn respond(&self, context: &Context<'_, H::Json>, id: H::Json, question: H::Json) {
        let Some(session) = context.session.filter(|session| !session.revision.is_modern()).cloned() else {
            return;
        };
        if self.shared.open_questions.borrow().len() >= MAX_OPEN_QUESTIONS {
            return;
        }
        // A question on the listening stream may belong to any request that is under way.
        let waiting = match (question.text("method").as_deref(), context.call.id.get()) {
            (Some("elicitation/create"), 0) => 1..self.shared.last_id.get() + 1,
            (Some("elicitation/create"), id) => id..id + 1,
            _ => 0..0,
        };
        let key = self.shared.open_questions.borrow_mut().insert(waiting);
        let client = self.clone();
        self.shared.host.spawn(Box::pin(async move {
            let reply = H::Json::object().with_text("jsonrpc", "2.0").with("id", id);
            let answer = client.unless_closed(client.answer(question)).await;
            let reply = match answer {
                Ok(result) => reply.with("result", result),
                Err(error) => {
                    // What went wrong in the caller's own code is not the server's to know.
                    let said =
                        if error.code == Code::Rpc { &error.message } else { "The client could not answer." };
                    let code = Json::number(error.rpc_code.unwrap_or(-32603).into());
                    reply.with("error", H::Json::object().with("code", code).with_text("message", said))
                }
            };
            let _ = client.send_one_way(&session, reply, None).await;
            client.shared.open_questions.borrow_mut().try_remove(key);
        }));
    }

    /// Answers an `input_required` result's questions, under the same keys.
    pub(super) async fn answer_all(&self, questions: &H::Json) -> Result<H::Json> {
        let mut answers = H::Json::object();
        for key in questions.keys().items() {
            answers.insert(&key, self.answer(questions.entry(&key).unwrap_or_else(Json::null)).await?);
        }
        Ok(answers)
    }

    fn answer(&self, question: H::Json) -> LocalFuture<'_, Result<H::Json>> {
        Box::pin(async move {
            let method = question.text("method").unwrap_or_default();
            let params = question.field("params").unwrap_or_else(Json::object);
            let is_unsafe_link =
                || params.text("url").is_some_and(|url| WebUrl::parse(&self.shared.host, &url).is_none());
            let (code, mut error) = match (method.as_str(), &self.shared.config.on_elicit) {
                ("ping", _) => return Ok(Json::object()),
                ("elicitation/create", None) => (
                    -32601,
                    error!(Rpc, "The server asks for input, and the client has no handler for that.")
                        .concerning(Setting::ElicitationHandler),
                ),
                ("elicitation/create", _) if is_unsafe_link() => {
                    (-32602, error!(Rpc, "The server asks to open a link that is not http or https."))
                }
                ("elicitation/create", Some(on_elicit)) => {
                    let answer = on_elicit(Elicitation::from_params(params.clone())).await?;
                    return Ok(answer.into_result(&params));
                }
                _ => {
                    (-32601, error!(Rpc, "The server asks for {method}, which this client does not support."))
                }
            };
            error.rpc_code = Some(code);
            Err(error)
        })
    }
}
