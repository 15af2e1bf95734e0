use endue_binding::{run, thrown};
use endue_core::endue::{self, Endue, Untyped};
use endue_core::exayard::{self, Exayard};
use endue_core::json::Kind;
use endue_core::{Client, Json, Result, error};
use endue_fetch::{Fetch, JsJson};
use wasm_bindgen::prelude::*;

use crate::cursor::Cursor;
use crate::operations::{Order, for_any_server, for_endue, for_exayard, spec};
use crate::options::{call_options, config, host, positive};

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
        let host = host(&options)?;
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

    /// Carries out an operation for `task`.
    pub fn run(&self, task: JsValue, operation: String, name: JsValue, input: JsValue, options: JsValue) {
        let (connection, options) = (self.clone(), JsJson(options).members());
        let input = self.copy_of(JsJson(input));
        let work = async move {
            let name = name
                .as_string()
                .ok_or_else(|| error!(InvalidInput, "The first argument must be a string."))?;
            connection
                .perform(Order { operation, name, input: input?, call: call_options(&options)?, options })
                .await
        };
        run(task, Box::pin(work));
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

    async fn perform(&self, order: Order) -> Result<JsJson> {
        let client = self.client();
        let special = match &self.0 {
            Service::Mcp(_) => None,
            Service::Endue(endue) => for_endue(endue, &order),
            Service::Exayard(exayard) => for_exayard(exayard, &order),
        };
        special.unwrap_or_else(|| for_any_server(&client, &order)).await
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
