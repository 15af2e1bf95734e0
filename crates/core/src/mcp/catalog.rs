//! What a server lists, and what the client remembers of its tools.

use super::mirrored_headers::plan;
use super::{CallOptions, Client, Effect};
use crate::json::Kind;
use crate::paging::{Pages, Paging, Step};
use crate::{Host, Json, Result};

/// The lists that a server may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum List {
    Tools,
    Prompts,
    Resources,
    ResourceTemplates,
}

impl List {
    fn method_and_paging(self) -> (&'static str, Paging) {
        let (method, items, id): (_, &[_], &[_]) = match self {
            Self::Tools => ("tools/list", &["tools"], &["name"]),
            Self::Prompts => ("prompts/list", &["prompts"], &["name"]),
            Self::Resources => ("resources/list", &["resources"], &["uri"]),
            Self::ResourceTemplates => ("resources/templates/list", &["resourceTemplates"], &["uriTemplate"]),
        };
        (method, Paging { items, id, step: Step::Cursor { from: &["nextCursor"], to: "cursor" } })
    }
}

/// The tools as they were last listed.
pub(super) struct Catalog<J> {
    /// Each tool, by name.
    pub tools: Option<J>,
    /// The header plan of each tool that has one, by name. It travels in snapshots.
    pub mirrored: Option<J>,
    /// Counts the times that the catalog was forgotten, so that a listing can tell it is stale.
    generation: u32,
}

impl<J> Default for Catalog<J> {
    fn default() -> Self {
        Self { tools: None, mirrored: None, generation: 0 }
    }
}

impl<H: Host> Client<H> {
    /// Every page of a list, as one array.
    pub async fn list(&self, list: List, options: &CallOptions<H::Json>) -> Result<H::Json> {
        let generation = self.shared.catalog.borrow().generation;
        let (method, paging) = list.method_and_paging();
        let (client, options) = (self.clone(), options.clone());
        let pages = Pages::<H::Json>::new(paging, Json::object(), move |params| {
            let (client, options) = (client.clone(), options.clone());
            Box::pin(async move { client.request(method, params, Effect::Read, &options).await })
        });
        let items = pages.all().await.map_err(|error| self.masked(error))?;
        Ok(if list == List::Tools { self.remember_tools(&items, generation) } else { items })
    }

    /// A prompt's messages, from `{name, arguments}`.
    pub async fn prompt(
        &self,
        name: &str,
        arguments: H::Json,
        options: &CallOptions<H::Json>,
    ) -> Result<H::Json> {
        let params = H::Json::object().with_text("name", name).with("arguments", arguments);
        self.request("prompts/get", params, Effect::Read, options).await
    }

    /// A resource's `contents`.
    pub async fn read_resource(&self, uri: &str, options: &CallOptions<H::Json>) -> Result<H::Json> {
        self.request("resources/read", H::Json::object().with_text("uri", uri), Effect::Read, options).await
    }

    /// Suggestions for an argument: `{values, total?, hasMore?}`, from `{ref, argument, context?}`.
    pub async fn complete(&self, params: H::Json, options: &CallOptions<H::Json>) -> Result<H::Json> {
        let result = self.request("completion/complete", params, Effect::Read, options).await?;
        Ok(result.field("completion").unwrap_or(result))
    }

    /// Returns the tools that can be called.
    fn remember_tools(&self, listed: &H::Json, generation: u32) -> H::Json {
        let is_modern = self.revision().is_modern();
        let (mut usable, mut by_name, mut mirrored) =
            (H::Json::array(), H::Json::object(), H::Json::object());
        for tool in listed.items() {
            let Some(name) = tool.field("name").filter(|name| name.kind() == Kind::String) else { continue };
            if is_modern && let Some(schema) = tool.field("inputSchema") {
                match plan(&schema) {
                    Some(plan) if plan.keys().count() > 0 => mirrored.insert(&name, plan),
                    Some(_) => {}
                    None => {
                        self.trace_dropped_tool(name);
                        continue;
                    }
                }
            }
            by_name.insert(&name, tool.clone());
            usable.push(tool);
        }
        let mut catalog = self.shared.catalog.borrow_mut();
        if catalog.generation == generation {
            *catalog = Catalog { tools: Some(by_name), mirrored: is_modern.then_some(mirrored), generation };
        }
        usable
    }

    pub(super) fn forget_tools(&self) {
        self.shared
            .catalog
            .replace_with(|old| Catalog { generation: old.generation.wrapping_add(1), ..Catalog::default() });
    }
}
