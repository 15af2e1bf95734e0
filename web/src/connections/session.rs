//! An open connection, whichever service is at its other end.

use endue_core::endue::tools;
use endue_core::exayard::Exayard;
use endue_core::mcp::{List, ToolResult};
use endue_core::{CallOptions, Client, Effect, Json as _};
use endue_fetch::Fetch;

use crate::account::{Account, Json};

#[derive(Clone)]
pub struct Session {
    pub client: Client<Fetch>,
    pub exayard: Option<Exayard<Fetch>>,
    pub(super) account: Option<Account>,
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
        let fitting = match self.account.zip(tools::named(name)) {
            Some((account, spec)) => account.client(spec.access).await.ok(),
            None => None,
        };
        fitting.as_ref().map_or(&self.client, |endue| endue.client()).call(name, arguments, options).await
    }

    /// A tool's effect, and whether it is destructive.
    pub fn effect_of(&self, name: &str) -> (Effect, bool) {
        match tools::named(name).filter(|_| self.account.is_some()) {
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
