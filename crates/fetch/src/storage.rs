use std::any::Any;

use endue_core::host::Storage;
use endue_core::json::ToJson;
use endue_core::{Code, Json, LocalFuture, Result, error};
use wasm_bindgen::prelude::*;

use crate::{Callback, JsJson};

#[wasm_bindgen(module = "/js/storage.js")]
extern "C" {
    fn adapt(storage: &JsValue) -> JsValue;
}

/// Storage over any object with `getItem`, `setItem` and `removeItem`, such as `localStorage`.
/// The three may return promises. Tabs take turns through Web Locks.
pub struct JsStorage(JsJson);

impl JsStorage {
    /// Wraps `storage`.
    pub fn new(storage: &JsValue) -> Self {
        Self(JsJson(adapt(storage)))
    }
}

fn method(owner: &JsJson, name: &'static str) -> Result<Callback> {
    Callback::of(owner, name).ok_or_else(|| error!(Internal, "The storage has no {name}."))
}

impl Storage for JsStorage {
    fn get<'a>(&'a self, key: &'a str) -> LocalFuture<'a, Result<Option<String>>> {
        Box::pin(async move {
            let value =
                method(&self.0, "getItem")?.ask(&Json::string(key), &Json::null(), Code::Internal).await?;
            Ok(value.to_text())
        })
    }

    fn set<'a>(&'a self, key: &'a str, value: Option<&'a str>) -> LocalFuture<'a, Result<()>> {
        Box::pin(async move {
            let value = value.map(str::to_owned).to_json().unwrap_or_else(JsJson::null);
            method(&self.0, "setItem")?.ask(&Json::string(key), &value, Code::Internal).await.map(drop)
        })
    }

    fn lock<'a>(&'a self, key: &'a str) -> LocalFuture<'a, Result<Box<dyn Any>>> {
        Box::pin(async move {
            let lock = method(&self.0, "lock")?.notify(&Json::string(key));
            let held = Held(method(&lock, "release")?);
            method(&lock, "acquired")?.ask(&Json::null(), &Json::null(), Code::Internal).await?;
            Ok(Box::new(held) as Box<dyn Any>)
        })
    }
}

struct Held(Callback);

impl Drop for Held {
    fn drop(&mut self) {
        self.0.notify(&Json::null());
    }
}
