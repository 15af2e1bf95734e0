//! A server's question to the person, and its answer.

use crate::Json;

/// A server's question to the person.
#[derive(Clone, Debug, PartialEq)]
pub struct Elicitation<J> {
    /// What the server wants, in its own words.
    pub message: String,
    /// How the person is to answer.
    pub mode: ElicitationMode<J>,
    /// The request's `params` as they arrived, which is what JavaScript sees.
    pub params: J,
}

/// How a person answers a server's question.
#[derive(Clone, Debug, PartialEq)]
pub enum ElicitationMode<J> {
    /// By filling in a form with this JSON Schema.
    Form(J),
    /// By opening this page. The client has checked that it is http or https.
    Url(String),
}

/// The person's answer to an [`Elicitation`].
#[derive(Clone, Debug, PartialEq)]
pub enum ElicitationAnswer<J> {
    /// They agreed, and this is what they put in the form. A field that it leaves out gets its default.
    Accept(Option<J>),
    /// They said no.
    Decline,
    /// They closed the question without choosing.
    Cancel,
}

impl<J: Json> Elicitation<J> {
    pub(super) fn from_params(params: J) -> Self {
        let mode = match params.text("url") {
            Some(url) => ElicitationMode::Url(url),
            None => ElicitationMode::Form(params.field("requestedSchema").unwrap_or_else(J::object)),
        };
        Self { message: params.text("message").unwrap_or_default(), mode, params }
    }
}

impl<J: Json> ElicitationAnswer<J> {
    /// Reads `{action, content?}`, if its action is one of the three.
    pub fn from_json(answer: &J) -> Option<Self> {
        match answer.text("action")?.as_str() {
            "accept" => Some(Self::Accept(answer.field("content"))),
            "decline" => Some(Self::Decline),
            "cancel" => Some(Self::Cancel),
            _ => None,
        }
    }

    /// The result for the request that had these `params`.
    pub(super) fn into_result(self, params: &J) -> J {
        let (action, content) = match self {
            Self::Accept(content) => {
                let fields = params.path(&["requestedSchema", "properties"]);
                ("accept", fields.map(|fields| with_defaults(content, &fields)))
            }
            Self::Decline => ("decline", None),
            Self::Cancel => ("cancel", None),
        };
        J::object().with_text("action", action).with_some("content", content)
    }
}

fn with_defaults<J: Json>(content: Option<J>, fields: &J) -> J {
    let mut content = content.map_or_else(J::object, |content| content.members());
    for name in fields.keys().items() {
        let default = fields.entry(&name).and_then(|field| field.field("default"));
        if let (None, Some(default)) = (content.entry(&name), default) {
            content.insert(&name, default);
        }
    }
    content
}
