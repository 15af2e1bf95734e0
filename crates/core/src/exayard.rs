//! Exayard, a construction takeoff and estimating service. Its tools are known only at run time.

use std::cell::RefCell;
use std::rc::Rc;

use crate::auth::is_token;
use crate::http::Fetched;
use crate::mcp::{List, Service, ToolResult};
use crate::paging::{Pages, Paging, Step, items_of};
use crate::{CallOptions, Client, Config, Effect, Host, Json, Protocol, Result, Revision, Setting, error};

/// Exayard's MCP endpoint.
pub const URL: &str = "https://api.exayard.com/mcp";

const SERVICE: Service = Service {
    protocol: Protocol::Revision(Revision::V2025_06_18),
    skips_optional_messages: false,
    effect_by_name: Some(effect_by_name),
    key_advice: "Exayard's keys begin with exa_live_ or ak_, and belong to an app.",
};

const PAGING: Paging = Paging {
    items: &["items"],
    id: &["id", "_id"],
    step: Step::Cursor { from: &["next_cursor", "nextCursor"], to: "cursor" },
};

/// What Exayard's documentation says that a name's first word means.
fn effect_by_name(name: &str) -> (Effect, bool) {
    match name.split_once('_').map(|(verb, _)| verb) {
        Some("get" | "list" | "search" | "find") => (Effect::Read, false),
        Some("update" | "set" | "patch" | "rename" | "move") => (Effect::Idempotent, false),
        Some("archive" | "remove" | "cancel") => (Effect::Idempotent, true),
        Some("create" | "add" | "batch" | "run") => (Effect::Write, false),
        _ => (Effect::Write, true),
    }
}

/// A connection to Exayard. Clones share it.
#[derive(Clone)]
pub struct Exayard<H: Host> {
    /// The handle for the current company. Each call and each walk keeps the one that it began with.
    client: Rc<RefCell<Client<H>>>,
}

impl<H: Host> Exayard<H> {
    /// Connects. A key that belongs to one company needs no `organization_id`.
    pub async fn connect(host: H, config: Config<H::Json>, organization_id: Option<&str>) -> Result<Self> {
        let exayard = Self { client: Rc::new(Client::new(host, config, &SERVICE)?.into()) };
        exayard.name_organization(organization_id)?;
        exayard.client().open().await?;
        Ok(exayard)
    }

    /// The MCP connection in the current company, for tool lists, prompts, snapshots and closing.
    pub fn client(&self) -> Client<H> {
        self.client.borrow().clone()
    }

    /// Acts in another company from now on, and returns the tools that it grants.
    pub async fn set_organization(
        &self,
        id: Option<&str>,
        options: &CallOptions<H::Json>,
    ) -> Result<H::Json> {
        self.name_organization(id)?;
        self.client().list(List::Tools, options).await
    }

    fn name_organization(&self, id: Option<&str>) -> Result<()> {
        let id = id.map(str::trim);
        if id.is_some_and(|id| !is_token(id)) {
            return Err(error!(InvalidInput, "The company must be given by its id, such as org_…")
                .concerning(Setting::Organization));
        }
        self.client.replace(self.client().scoped(id.map(|id| ("exayard-organization-id", id.into()))));
        Ok(())
    }

    /// The document at `/.well-known/mcp.json`. It is fetched without a credential.
    pub async fn capabilities(&self) -> Result<H::Json> {
        let client = self.client();
        let url = client.url().with_path("/.well-known/mcp.json");
        client.unless_closed(Fetched::get(client.host(), &url)).await
    }

    /// Calls a tool, and flags a result that Exayard cut short.
    pub async fn call(
        &self,
        name: &str,
        arguments: H::Json,
        options: &CallOptions<H::Json>,
    ) -> Result<ToolResult<H::Json>> {
        self.client().call(name, arguments, options).await.map(flag_truncation)
    }

    /// The items of a list tool, by its cursor. A truncated page is asked for again with a smaller
    /// `limit`, and is an error if that does not help.
    pub fn pages(&self, name: &str, arguments: H::Json, options: &CallOptions<H::Json>) -> Pages<H::Json> {
        let pinned = Self { client: Rc::new(self.client().into()) };
        let (name, options) = (name.to_owned(), options.clone());
        Pages::new(PAGING, arguments, move |arguments| {
            let (exayard, name, options) = (pinned.clone(), name.clone(), options.clone());
            Box::pin(async move { exayard.whole_page(&name, arguments, &options).await })
        })
    }

    async fn whole_page(
        &self,
        name: &str,
        mut arguments: H::Json,
        options: &CallOptions<H::Json>,
    ) -> Result<H::Json> {
        const LIMIT_IF_UNKNOWN: f64 = 20.0;
        loop {
            let result = self.call(name, arguments.clone(), options).await?;
            let page = result.data.unwrap_or(result.text);
            if !result.truncated {
                // Unlike MCP's own, an empty cursor here means the end.
                return Ok(if page.text("next_cursor").as_deref() == Some("") {
                    page.with("next_cursor", Json::null())
                } else {
                    page
                });
            }
            let asked = arguments.float("limit");
            let fitted = items_of(&page, PAGING.items).map_or(0, |items| items.count()) as f64;
            let too_many = if fitted > 0.0 {
                asked.unwrap_or(fitted).min(fitted)
            } else {
                asked.unwrap_or(LIMIT_IF_UNKNOWN)
            };
            let is_read =
                effect_by_name(name).0 == Effect::Read || self.client().effect_of(name).0 == Effect::Read;
            if asked.is_some_and(|asked| asked <= 1.0) || !is_read {
                let error =
                    error!(TooLarge, "Exayard truncated a page of {name}, so the list would be incomplete.");
                return Err(error
                    .advise(result.hint.as_deref().unwrap_or("Narrow it down."))
                    .with_result(&page));
            }
            arguments = arguments.members().with("limit", Json::number((too_many / 2.0).ceil()));
        }
    }
}

/// Where Exayard puts its mark is not documented, so every likely place is looked at.
fn flag_truncation<J: Json>(mut result: ToolResult<J>) -> ToolResult<J> {
    let mut places = vec![result.raw.clone()];
    places.extend(result.data.clone());
    places.extend(result.raw.field("_meta"));
    let is_in_text = result.text.matches(r#"_truncated"?\s*:\s*true"#) == Some(true);
    if is_in_text {
        places.extend(result.content.items().filter_map(|block| block.field("text")?.parse()));
    }
    let mark = places.iter().find(|place| place.flag("_truncated") == Some(true));
    // Text that was cut in the middle is no longer JSON.
    result.truncated = mark.is_some() || (is_in_text && result.text.parse().is_none());
    result.hint = mark.and_then(|mark| mark.text("_hint"));
    result
}
