//! Calls under way and their outcomes. They belong to the connection, so they outlast their screen.

pub mod history;
pub mod paging;
pub mod uri_template;

use endue_core::Masker;
use endue_core::mcp::List;
use endue_core::{Error, Json as _};
use futures::future::AbortHandle;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use crate::platform::{Json, text};

/// Results can be large, so only the latest few are kept.
const MAX_OUTCOMES: usize = 10;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Section {
    Tools,
    Prompts,
    Resources,
}

impl Section {
    pub fn path(self) -> &'static str {
        match self {
            Self::Tools => "tools",
            Self::Prompts => "prompts",
            Self::Resources => "resources",
        }
    }

    pub fn lists(self) -> &'static [List] {
        match self {
            Self::Tools => &[List::Tools],
            Self::Prompts => &[List::Prompts],
            Self::Resources => &[List::Resources, List::ResourceTemplates],
        }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub section: Section,
    /// The item's key.
    pub name: String,
    /// JSON text.
    pub arguments: String,
}

impl Request {
    /// The request with the secrets in its arguments masked. Arguments that hold none stay as they were typed.
    pub fn masked(&self, masker: &Masker<Json>) -> Self {
        let masked = masker.json_or_text(&self.arguments);
        let changed = Json::string(&masked).parse().filter(|_| masked != self.arguments);
        Self { arguments: changed.map_or(masked, |arguments| text::pretty(&arguments)), ..self.clone() }
    }

    pub fn parsed_arguments(&self) -> Json {
        Json::string(&self.arguments).parse().unwrap_or_else(Json::object)
    }

    pub fn uri(&self) -> String {
        let arguments = self.parsed_arguments();
        uri_template::expand(&self.name, |name| {
            arguments.entry(&Json::string(name)).map(|value| value.to_plain_text())
        })
    }
}

#[derive(Clone)]
pub enum State {
    /// With the latest progress notification's `params`.
    Running(AbortHandle, Option<Json>),
    Cancelled,
    /// A tool's result has the core's `data`, `text`, `issues`, `truncated` and `hint` beside its own members.
    Done {
        result: Json,
        raw: Json,
        milliseconds: f64,
    },
    Failed(Error),
}

#[derive(Clone)]
pub struct Call {
    pub request: Request,
    pub began: f64,
    pub state: ArcRwSignal<State>,
}

#[derive(Clone, Copy, Default)]
pub struct Calls {
    latest: RwSignal<Vec<Call>>,
    /// A request for its item's screen to take up, and whether to run it too.
    pub handed_over: StoredValue<Option<(Request, bool)>>,
}

impl Call {
    pub fn is_running(&self) -> bool {
        matches!(*self.state.read(), State::Running(..))
    }
}

impl Calls {
    pub fn of(self, section: Section, name: &str) -> Option<Call> {
        self.latest
            .read()
            .iter()
            .find(|call| call.request.section == section && call.request.name == name)
            .cloned()
    }

    pub fn any_running(self) -> bool {
        untrack(|| self.latest.read().iter().any(Call::is_running))
    }

    /// Adds a call in place of the last one of its item.
    pub fn add(self, call: Call) {
        let mut latest = self.latest.get_untracked();
        latest.retain(|other| {
            (other.request.section, &other.request.name) != (call.request.section, &call.request.name)
        });
        latest.insert(0, call);
        let kept = latest
            .into_iter()
            .enumerate()
            .filter(|(age, call)| *age < MAX_OUTCOMES || untrack(|| call.is_running()));
        self.latest.set(kept.map(|(_, call)| call).collect());
    }

    /// Forgets outcomes that no longer hold, as after a change of company.
    pub fn forget_ended(self) {
        untrack(|| self.latest.write().retain(Call::is_running));
    }
}
