//! An open connection, whichever service is at its other end.

use endue_core::endue::{Endue, tools};
use endue_core::exayard::Exayard;
use endue_core::mcp::{List, ToolResult};
use endue_core::{CallOptions, Client, Effect, Json as _};
use endue_fetch::Fetch;

use crate::platform::Json;
use crate::state::account::Account;

#[derive(Clone)]
pub struct Session {
    pub client: Client<Fetch>,
    pub exayard: Option<Exayard<Fetch>>,
    /// An Endue connection's account, and the connection that `client` belongs to.
    pub(super) endue: Option<(Account, Endue<Fetch>)>,
}

impl Session {
    /// Calls a tool. On Endue, each tool gets the credential that it needs, if there is one.
    pub async fn call(
        &self,
        name: &str,
        arguments: Json,
        options: &CallOptions<Json>,
    ) -> endue_core::Result<ToolResult<Json>> {
        if let Some(exayard) = &self.exayard {
            return exayard.call(name, arguments, options).await;
        }
        let Some((account, endue)) = &self.endue else {
            return self.client.call(name, arguments, options).await;
        };
        let fitting = match tools::named(name) {
            Some(spec) => account.client(spec.access).await.ok(),
            None => None,
        };
        fitting.as_ref().unwrap_or(endue).call_by_name(name, arguments, options).await
    }

    /// A tool's effect, and whether it is destructive.
    pub fn effect_of(&self, name: &str) -> (Effect, bool) {
        match tools::named(name).filter(|_| self.endue.is_some()) {
            Some(spec) => (spec.effect, false),
            None => self.client.effect_of(name),
        }
    }

    pub fn offers(&self, capability: &'static str) -> bool {
        self.client.server().path(&["capabilities", capability]).is_some()
    }

    /// A list that the server does not offer is empty, and costs no request.
    pub async fn list(&self, list: List) -> endue_core::Result<Json> {
        let capability = match list {
            List::Tools => "tools",
            List::Prompts => "prompts",
            List::Resources | List::ResourceTemplates => "resources",
        };
        if self.offers(capability) {
            self.client.list(list, &CallOptions::default()).await
        } else {
            Ok(Json::array())
        }
    }
}
