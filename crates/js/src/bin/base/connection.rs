use endue_core::endue::results::Turn;
use endue_core::endue::{self, Endue, Untyped, tools};
use endue_core::exayard::{self, Exayard};
use endue_core::json::{Kind, ToJson};
use endue_core::mcp::List;
use endue_core::{CallOptions, Client, Effect, Json, Result, error};
use endue_fetch::{Fetch, JsJson};
use endue_js::{UNDEFINED, run, thrown};
use wasm_bindgen::prelude::*;

use crate::cursor::Cursor;
use crate::options::{call_options, config, positive, wait_options};

#[wasm_bindgen]
#[derive(Clone)]
pub struct Connection(Service);

#[derive(Clone)]
enum Service {
    Mcp(Client<Fetch>),
    Endue(Endue<Fetch>),
    Exayard(Exayard<Fetch>),
}

/// Resolves `task` with a [`Connection`] to `service`: `endue`, `exayard` or `mcp`.
#[wasm_bindgen]
pub fn connect(task: JsValue, service: String, options: JsValue) {
    let options = JsJson(options);
    let work = async move {
        let host = Fetch::using(options.field("fetch").unwrap_or(UNDEFINED).0);
        let default_url = match service.as_str() {
            "endue" => endue::URL,
            "exayard" => exayard::URL,
            _ => "",
        };
        let config = config(&options, default_url)?;
        let connection = Connection(match default_url {
            endue::URL => Service::Endue(Endue::connect(host, config).await?),
            exayard::URL => {
                let company = options.field("organizationId").map(|id| id.to_plain_text());
                Service::Exayard(Exayard::connect(host, config, company.as_deref()).await?)
            }
            _ => Service::Mcp(Client::connect(host, config).await?),
        });
        Ok(JsJson(connection.into()))
    };
    run(task, Box::pin(work));
}

#[wasm_bindgen]
impl Connection {
    /// What the handshake agreed, as a snapshot.
    pub fn snapshot(&self) -> JsValue {
        self.client().snapshot().0
    }

    /// Carries out an operation for `task`. What `name` names depends on the operation.
    pub fn run(&self, task: JsValue, operation: String, name: JsValue, input: JsValue, options: JsValue) {
        let (connection, options) = (self.clone(), JsJson(options).members());
        let input = self.copy_of(JsJson(input));
        run(
            task,
            Box::pin(async move { connection.perform(&operation, JsJson(name), input?, &options).await }),
        );
    }

    /// Opens a list: Exayard's tool `name`, Endue's paged tool `name`, or Endue's inbox.
    pub fn open(&self, name: &str, input: JsValue, options: JsValue) -> std::result::Result<Cursor, JsValue> {
        let open = |options: JsJson| {
            let input = self.copy_of(JsJson(input))?;
            let call = call_options(&options)?;
            if let Service::Exayard(exayard) = &self.0 {
                return Ok(exayard.pages(name, input, &call).into());
            }
            let endue = self.endue()?;
            if name != "list_inbox" {
                return endue.pages_of(spec(name)?, &input, &call).map(Cursor::from);
            }
            let mut inbox = match options.field("checkpoint") {
                Some(checkpoint) => endue.resume_inbox(&checkpoint)?,
                None => endue.watch_inbox(Untyped(input))?,
            };
            inbox.interval_ms = positive(&options, "intervalMs")?.unwrap_or(inbox.interval_ms);
            Ok(inbox.into())
        };
        thrown(open(JsJson(options)))
    }
}

impl Connection {
    /// The caller may change its object as soon as the call returns, which is before it is sent.
    fn copy_of(&self, input: JsJson) -> Result<JsJson> {
        match input.kind() {
            Kind::Null => Ok(Json::object()),
            // Endue's inputs are flat, and a NaN must reach their check, not turn into null.
            Kind::Object if matches!(self.0, Service::Endue(_)) => Ok(input.members()),
            _ => (input.stringify().and_then(|text| text.parse())).ok_or_else(|| {
                error!(InvalidInput, "The arguments cannot be written as JSON. Look for a cycle.")
            }),
        }
    }

    async fn perform(
        &self,
        operation: &str,
        name: JsJson,
        input: JsJson,
        options: &JsJson,
    ) -> Result<JsJson> {
        let (client, call) = (self.client(), &call_options(options)?);
        let name =
            name.to_text().ok_or_else(|| error!(InvalidInput, "The first argument must be a string."))?;
        match operation {
            "call" => Ok(match &self.0 {
                Service::Exayard(exayard) => exayard.call(&name, input, call).await?,
                _ => client.call(&name, input, call).await?,
            }
            .into_json()),
            "list" => {
                let list = match name.as_str() {
                    "tools" => List::Tools,
                    "prompts" => List::Prompts,
                    "resources" => List::Resources,
                    _ => List::ResourceTemplates,
                };
                client.list(list, call).await
            }
            "prompt" => client.prompt(&name, input, call).await,
            "read" => client.read_resource(&name, call).await,
            "complete" => client.complete(input, call).await,
            "request" => client.request(&name, input, Effect::Write, call).await,
            "close" => {
                client.close().await;
                Ok(UNDEFINED)
            }
            _ => match &self.0 {
                Service::Exayard(exayard) if operation == "capabilities" => exayard.capabilities().await,
                Service::Exayard(exayard) => {
                    exayard.set_organization(input.text("organizationId").as_deref(), call).await
                }
                _ => perform_for_endue(self.endue()?, operation, &name, input, options, call).await,
            },
        }
    }

    fn client(&self) -> Client<Fetch> {
        match &self.0 {
            Service::Mcp(client) => client.clone(),
            Service::Endue(endue) => endue.client().clone(),
            Service::Exayard(exayard) => exayard.client(),
        }
    }

    fn endue(&self) -> Result<&Endue<Fetch>> {
        match &self.0 {
            Service::Endue(endue) => Ok(endue),
            _ => Err(error!(Internal, "This is not a connection to Endue.")),
        }
    }
}

async fn perform_for_endue(
    endue: &Endue<Fetch>,
    operation: &str,
    name: &str,
    input: JsJson,
    options: &JsJson,
    call: &CallOptions<JsJson>,
) -> Result<JsJson> {
    let wait = &wait_options(options, call.timeout_ms);
    Ok(match operation {
        "ask" => endue.ask(Untyped(input), wait).await?.0,
        "wait" => endue.wait(name, wait).await?.0,
        "check" => endue.check(name, &Turn(input), wait).await?.map_or(UNDEFINED, |turn| turn.0),
        "waitForWork" => endue.wait_for_work(Untyped(input), wait).await?.0,
        "readText" => endue.read_text(name, call).await?,
        "readImage" => {
            let image = endue.read_image(name, call).await?;
            let bytes = JsJson(image.bytes.0);
            JsJson::object().with("bytes", bytes).with_some("content_type", image.content_type.to_json())
        }
        _ => endue.call_spec(spec(name)?, input, call).await?,
    })
}

fn spec(name: &str) -> Result<&'static endue::Spec> {
    tools::named(name).ok_or_else(|| error!(InvalidInput, "Endue has no tool {name}."))
}
