//! Opening a connection, and what its operations have in common.

use endue_binding::{Data, Task, Text, UNDEFINED, run};
use endue_core::endue::{self, Endue, WaitOptions};
use endue_core::exayard::{self, Exayard};
use endue_core::json::Kind;
use endue_core::{CallOptions, Client, Json, LocalFuture, Result, error};
use endue_fetch::{Fetch, JsJson};
use wasm_bindgen::prelude::*;

use crate::options::{call_options, config, host, wait_options};

#[wasm_bindgen]
#[derive(Clone)]
pub struct Connection(Service);

#[derive(Clone)]
enum Service {
    Mcp(Client<Fetch>),
    Endue(Endue<Fetch>),
    Exayard(Exayard<Fetch>),
}

#[wasm_bindgen]
pub fn connect(task: Task, options: Data) {
    let options = JsJson::from(options);
    open(
        task,
        async move { Client::connect(host(&options)?, config(&options, "")?).await.map(Service::Mcp) },
    );
}

#[wasm_bindgen(js_name = connectToEndue)]
pub fn connect_to_endue(task: Task, options: Data) {
    let options = JsJson::from(options);
    open(task, async move {
        Endue::connect(host(&options)?, config(&options, endue::URL)?).await.map(Service::Endue)
    });
}

#[wasm_bindgen(js_name = connectToExayard)]
pub fn connect_to_exayard(task: Task, options: Data) {
    let options = JsJson::from(options);
    open(task, async move {
        let company = options.field("organizationId").map(|id| id.to_plain_text());
        let (host, config) = (host(&options)?, config(&options, exayard::URL)?);
        Exayard::connect(host, config, company.as_deref()).await.map(Service::Exayard)
    });
}

fn open(task: Task, connecting: impl Future<Output = Result<Service>> + 'static) {
    run(task, Box::pin(async { Ok(JsJson(Connection(connecting.await?).into())) }));
}

/// An operation's arguments as JavaScript gave them. Its types are not enforced at run time.
pub struct Given {
    name: JsJson,
    input: JsJson,
    options: JsJson,
}

impl Default for Given {
    fn default() -> Self {
        Self { name: Json::string(""), input: UNDEFINED, options: UNDEFINED }
    }
}

impl Given {
    pub fn new(options: Data) -> Self {
        Self { options: options.into(), ..Self::default() }
    }

    pub fn name(self, name: Text) -> Self {
        Self { name: JsJson(name.into()), ..self }
    }

    pub fn input(self, input: Data) -> Self {
        Self { input: input.into(), ..self }
    }
}

/// An operation's arguments, checked and copied.
pub struct Call {
    pub connection: Connection,
    pub client: Client<Fetch>,
    /// The tool, prompt, resource, session or file that the operation is about.
    pub name: String,
    pub input: JsJson,
    pub options: CallOptions<JsJson>,
    given_options: JsJson,
}

impl Call {
    pub fn wait_options(&self) -> WaitOptions<JsJson> {
        wait_options(&self.given_options, &self.options)
    }
}

#[wasm_bindgen]
impl Connection {
    /// What the handshake agreed.
    pub fn snapshot(&self) -> JsValue {
        self.client().snapshot().0
    }
}

impl Connection {
    pub fn start(&self, task: Task, given: Given, operation: fn(&Call) -> LocalFuture<'_, Result<JsJson>>) {
        let (connection, input, options) = (self.clone(), self.copy_of(given.input), given.options.members());
        let work = async move {
            let name = given
                .name
                .to_text()
                .ok_or_else(|| error!(InvalidInput, "The first argument must be a string."))?;
            let (client, input) = (connection.client(), input?);
            operation(&Call {
                connection,
                client,
                name,
                input,
                options: call_options(&options)?,
                given_options: options,
            })
            .await
        };
        run(task, Box::pin(work));
    }

    /// The caller may change its object as soon as the call returns, which is before it is sent.
    pub fn copy_of(&self, input: JsJson) -> Result<JsJson> {
        match input.kind() {
            Kind::Null => Ok(Json::object()),
            // Endue's inputs are flat, and a NaN must reach their check, not turn into null.
            Kind::Object if matches!(self.0, Service::Endue(_)) => Ok(input.members()),
            _ => (input.stringify().and_then(|text| text.parse())).ok_or_else(|| {
                error!(InvalidInput, "The arguments cannot be written as JSON. Look for a cycle.")
            }),
        }
    }

    fn client(&self) -> Client<Fetch> {
        match &self.0 {
            Service::Mcp(client) => client.clone(),
            Service::Endue(endue) => endue.client().clone(),
            Service::Exayard(exayard) => exayard.client(),
        }
    }

    pub fn endue(&self) -> Result<&Endue<Fetch>> {
        match &self.0 {
            Service::Endue(endue) => Ok(endue),
            _ => Err(error!(Internal, "This is not a connection to Endue.")),
        }
    }

    pub fn exayard(&self) -> Result<&Exayard<Fetch>> {
        match &self.0 {
            Service::Exayard(exayard) => Ok(exayard),
            _ => Err(error!(Internal, "This is not a connection to Exayard.")),
        }
    }
}
