//! One export for each operation. Each settles the `task` that it is given.
//!
//! Engines compile a wasm function when it is first called. Each operation is a future of its own,
//! so that a first call does not pay for compiling the others.

use endue_binding::{Data, Task, Text, UNDEFINED};
use endue_core::endue::results::Turn;
use endue_core::endue::{self, Untyped, tools};
use endue_core::json::ToJson;
use endue_core::mcp::{List, ToolResult};
use endue_core::{Effect, Json, Result, error};
use endue_fetch::JsJson;
use wasm_bindgen::prelude::*;

use crate::connection::{Connection, Given};

/// What any server can do.
#[wasm_bindgen]
impl Connection {
    pub fn call(&self, task: Task, tool: Text, input: Data, options: Data) {
        self.start(task, Given::new(options).name(tool).input(input), |call| {
            Box::pin(async {
                call.client
                    .call(&call.name, call.input.clone(), &call.options)
                    .await
                    .map(ToolResult::into_json)
            })
        });
    }

    pub fn tools(&self, task: Task, options: Data) {
        self.start(task, Given::new(options), |call| Box::pin(call.client.list(List::Tools, &call.options)));
    }

    pub fn prompts(&self, task: Task, options: Data) {
        self.start(task, Given::new(options), |call| {
            Box::pin(call.client.list(List::Prompts, &call.options))
        });
    }

    pub fn resources(&self, task: Task, options: Data) {
        self.start(task, Given::new(options), |call| {
            Box::pin(call.client.list(List::Resources, &call.options))
        });
    }

    #[wasm_bindgen(js_name = resourceTemplates)]
    pub fn resource_templates(&self, task: Task, options: Data) {
        self.start(task, Given::new(options), |call| {
            Box::pin(call.client.list(List::ResourceTemplates, &call.options))
        });
    }

    pub fn prompt(&self, task: Task, name: Text, input: Data, options: Data) {
        self.start(task, Given::new(options).name(name).input(input), |call| {
            Box::pin(call.client.prompt(&call.name, call.input.clone(), &call.options))
        });
    }

    #[wasm_bindgen(js_name = readResource)]
    pub fn read_resource(&self, task: Task, uri: Text, options: Data) {
        self.start(task, Given::new(options).name(uri), |call| {
            Box::pin(call.client.read_resource(&call.name, &call.options))
        });
    }

    pub fn complete(&self, task: Task, request: Data, options: Data) {
        self.start(task, Given::new(options).input(request), |call| {
            Box::pin(call.client.complete(call.input.clone(), &call.options))
        });
    }

    pub fn request(&self, task: Task, method: Text, params: Data, options: Data) {
        self.start(task, Given::new(options).name(method).input(params), |call| {
            Box::pin(call.client.request(&call.name, call.input.clone(), Effect::Write, &call.options))
        });
    }

    pub fn close(&self, task: Task) {
        self.start(task, Given::default(), |call| {
            Box::pin(async {
                call.client.close().await;
                Ok(UNDEFINED)
            })
        });
    }
}

/// What only Exayard can do.
#[wasm_bindgen]
impl Connection {
    /// Like `call`, and notices a result that Exayard cut short.
    #[wasm_bindgen(js_name = callExayard)]
    pub fn call_exayard(&self, task: Task, tool: Text, input: Data, options: Data) {
        self.start(task, Given::new(options).name(tool).input(input), |call| {
            Box::pin(async {
                call.connection
                    .exayard()?
                    .call(&call.name, call.input.clone(), &call.options)
                    .await
                    .map(ToolResult::into_json)
            })
        });
    }

    pub fn capabilities(&self, task: Task) {
        self.start(task, Given::default(), |call| {
            Box::pin(async { call.connection.exayard()?.capabilities().await })
        });
    }

    /// `company` is `{id}`.
    #[wasm_bindgen(js_name = setOrganization)]
    pub fn set_organization(&self, task: Task, company: Data, options: Data) {
        self.start(task, Given::new(options).input(company), |call| {
            Box::pin(async {
                call.connection
                    .exayard()?
                    .set_organization(call.input.text("id").as_deref(), &call.options)
                    .await
            })
        });
    }
}

/// What only Endue can do.
#[wasm_bindgen]
impl Connection {
    #[wasm_bindgen(js_name = callEndue)]
    pub fn call_endue(&self, task: Task, tool: Text, input: Data, options: Data) {
        self.start(task, Given::new(options).name(tool).input(input), |call| {
            Box::pin(async {
                call.connection.endue()?.call_spec(spec(&call.name)?, call.input.clone(), &call.options).await
            })
        });
    }

    pub fn ask(&self, task: Task, question: Data, options: Data) {
        self.start(task, Given::new(options).input(question), |call| {
            Box::pin(async {
                Ok(call.connection.endue()?.ask(Untyped(call.input.clone()), &call.wait_options()).await?.0)
            })
        });
    }

    pub fn wait(&self, task: Task, session_id: Text, options: Data) {
        self.start(task, Given::new(options).name(session_id), |call| {
            Box::pin(async { Ok(call.connection.endue()?.wait(&call.name, &call.wait_options()).await?.0) })
        });
    }

    pub fn check(&self, task: Task, session_id: Text, previous: Data, options: Data) {
        self.start(task, Given::new(options).name(session_id).input(previous), |call| {
            Box::pin(async {
                let (previous, options) = (Turn(call.input.clone()), call.wait_options());
                let found = call.connection.endue()?.check(&call.name, &previous, &options).await?;
                Ok(found.map_or(UNDEFINED, |turn| turn.0))
            })
        });
    }

    #[wasm_bindgen(js_name = waitForWork)]
    pub fn wait_for_work(&self, task: Task, work: Data, options: Data) {
        self.start(task, Given::new(options).input(work), |call| {
            Box::pin(async {
                Ok(call
                    .connection
                    .endue()?
                    .wait_for_work(Untyped(call.input.clone()), &call.wait_options())
                    .await?
                    .0)
            })
        });
    }

    #[wasm_bindgen(js_name = readText)]
    pub fn read_text(&self, task: Task, output_id: Text, options: Data) {
        self.start(task, Given::new(options).name(output_id), |call| {
            Box::pin(async { call.connection.endue()?.read_text(&call.name, &call.options).await })
        });
    }

    #[wasm_bindgen(js_name = readImage)]
    pub fn read_image(&self, task: Task, output_id: Text, options: Data) {
        self.start(task, Given::new(options).name(output_id), |call| {
            Box::pin(async {
                let image = call.connection.endue()?.read_image(&call.name, &call.options).await?;
                Ok(JsJson::object()
                    .with("bytes", JsJson(image.bytes.0))
                    .with_some("content_type", image.content_type.to_json()))
            })
        });
    }
}

pub fn spec(name: &str) -> Result<&'static endue::Spec> {
    tools::named(name).ok_or_else(|| error!(InvalidInput, "Endue has no tool {name}."))
}
