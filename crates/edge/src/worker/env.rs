//! Reading the Worker's settings. A complaint names the setting and never quotes a secret.

use endue_core::{Json, WebUrl};
use endue_fetch::Fetch;
use js_sys::Object;
use serde_json::Value;
use wasm_bindgen::{JsCast, JsValue};

use crate::web;

/// A setting's value, or what is wrong with it.
pub type Setting<T> = Result<T, String>;

#[derive(Clone)]
pub struct Env(pub JsValue);

impl Env {
    /// The text of a setting that is not blank. Wrangler also passes numbers, lists and objects: those come as JSON.
    pub fn text(&self, name: &str) -> Option<String> {
        let given: Option<Value> = serde_wasm_bindgen::from_value(web::property(&self.0, name)).ok()?;
        let text = given?.to_plain_text();
        let text = text.trim_start_matches('\u{feff}').trim();
        (!text.is_empty()).then(|| text.into())
    }

    pub fn required(&self, name: &str, advice: &str) -> Setting<String> {
        self.text(name).ok_or_else(|| format!("{name} is missing. {advice}"))
    }

    /// A JSON list, or entries separated by commas or spaces.
    pub fn list(&self, name: &str) -> Vec<String> {
        let text = self.text(name).unwrap_or_default();
        let entries = text.split(|c: char| c.is_whitespace() || ",[]\"".contains(c));
        entries.filter(|entry| !entry.is_empty()).map(Into::into).collect()
    }

    pub fn count(&self, name: &str, default: usize) -> Setting<usize> {
        let count =
            self.text(name).map_or(Some(default), |text| text.parse().ok().filter(|count| *count > 0));
        count.ok_or_else(|| format!("{name} must be a whole number above zero."))
    }

    pub fn switch(&self, name: &str) -> Setting<bool> {
        match self.text(name).map(|text| text.to_lowercase()).as_deref() {
            Some("on" | "true") => Ok(true),
            Some("off" | "false") | None => Ok(false),
            Some(_) => Err(format!("{name} must be \"on\" or \"off\".")),
        }
    }

    pub fn url(&self, name: &str) -> Setting<Option<WebUrl>> {
        self.text(name).map(|text| url_setting(name, &text)).transpose()
    }

    pub fn url_or(&self, name: &str, default: &str) -> Setting<WebUrl> {
        url_setting(name, self.text(name).as_deref().unwrap_or(default))
    }

    pub fn endue_url(&self) -> Setting<WebUrl> {
        self.url_or("ENDUE_URL", endue_core::endue::URL)
    }

    pub fn binding<T: JsCast>(&self, name: &str) -> Setting<T> {
        let binding = web::property(&self.0, name);
        let missing = || format!("The binding {name} is missing. Copy it from the package's wrangler.jsonc.");
        if binding.is_object() { Ok(binding.unchecked_into()) } else { Err(missing()) }
    }

    /// Whether any of a part's settings is given. A misspelt one is refused, since its default would apply unseen.
    pub fn mentions(&self, prefix: &str, known: &[&str]) -> Setting<bool> {
        let names = Object::keys(self.0.unchecked_ref::<Object>());
        let mut names = names.iter().filter_map(|name| name.as_string());
        match names.find(|name| name.starts_with(prefix) && !known.contains(&name.as_str())) {
            Some(unknown) => Err(format!("{unknown} is not a setting. There are: {}.", known.join(", "))),
            None => Ok(known.iter().any(|name| !self.list(name).is_empty())),
        }
    }
}

/// The URL in its normal form, if credentials may travel to it.
pub fn secure_url(text: &str) -> Option<WebUrl> {
    WebUrl::parse(&Fetch::default(), text).filter(WebUrl::is_secure)
}

fn url_setting(name: &str, text: &str) -> Setting<WebUrl> {
    secure_url(text).ok_or_else(|| format!("{name} must be an https URL, or an http one on localhost."))
}
