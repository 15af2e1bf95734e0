//! Where the person is, kept in the address's fragment: `#/outputs/out_1?view=source`.
//!
//! A fragment needs nothing from the server and never reaches it, search words included. Each area
//! matches its own paths as slices.

use leptos::ev;
use leptos::prelude::*;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use wasm_bindgen::JsValue;

use super::tasks::{sleep, spawn_scoped};

const TYPING_PAUSE_MS: i32 = 300;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    path: Vec<String>,
    params: Vec<(String, String)>,
}

thread_local! {
    static CURRENT: ArcRwSignal<Route> = ArcRwSignal::new(Route::of_page());
}

impl Route {
    pub fn to(path: &[&str]) -> Self {
        Self { path: path.iter().map(|&segment| segment.into()).collect(), params: Vec::new() }
    }

    /// Sets a parameter, or removes it if `value` is empty.
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.params.retain(|(other, _)| other != name);
        if !value.is_empty() {
            self.params.push((name.into(), value.into()));
        }
        self
    }

    pub fn href(&self) -> String {
        let path: Vec<_> =
            self.path.iter().map(|part| utf8_percent_encode(part, ESCAPED).to_string()).collect();
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.params).finish();
        format!("#/{}{}{query}", path.join("/"), if query.is_empty() { "" } else { "?" })
    }

    pub fn path(self) -> Vec<String> {
        self.path
    }

    /// Goes there, as a link would.
    pub fn go(&self) {
        let _ = window().location().set_hash(&self.href());
        show(self.clone());
    }

    /// Goes there without leaving a step for the Back button.
    pub fn replace(&self) {
        let _ = window().history().and_then(|history| {
            history.replace_state_with_url(&JsValue::NULL, "", Some(&format!("/{}", self.href())))
        });
        show(self.clone());
    }

    pub fn parse(fragment: &str) -> Self {
        let fragment = fragment.trim_start_matches('#');
        let (path, query) = fragment.split_once('?').unwrap_or((fragment, ""));
        let segments = path.split('/').filter(|segment| !segment.is_empty());
        Self {
            path: segments.map(|segment| percent_decode_str(segment).decode_utf8_lossy().into()).collect(),
            params: form_urlencoded::parse(query.as_bytes()).into_owned().collect(),
        }
    }

    fn of_page() -> Self {
        Self::parse(&window().location().hash().unwrap_or_default())
    }
}

fn show(route: Route) {
    CURRENT.with(|current| current.maybe_update(|shown| std::mem::replace(shown, route.clone()) != route));
}

pub fn follow_address() {
    window_event_listener(ev::hashchange, |_| show(Route::of_page()));
}

pub fn current() -> Route {
    CURRENT.with(Get::get)
}

pub fn href(path: &[&str]) -> String {
    Route::to(path).href()
}

/// One segment of the current path.
pub fn segment(level: usize) -> Option<String> {
    current().path.into_iter().nth(level)
}

/// Whether the current path is `path` or lies under it.
pub fn is_within(path: &[&str]) -> bool {
    current().path.starts_with(&Route::to(path).path)
}

/// Shows `screen` for the segments of the path in `levels`, and again whenever those change.
pub fn switch(
    levels: std::ops::Range<usize>,
    screen: impl Fn(&[&str]) -> AnyView + Send + 'static,
) -> AnyView {
    let part = move || current().path.into_iter().take(levels.end).skip(levels.start).collect::<Vec<_>>();
    let segments = Memo::new(move |_| part());
    super::reactive::reactive(move || {
        let segments = segments.get();
        untrack(|| screen(&segments.iter().map(String::as_str).collect::<Vec<_>>()))
    })
}

/// All the levels under an area's own name.
pub const INSIDE_AREA: std::ops::Range<usize> = 1..usize::MAX;

/// A parameter of the current screen; empty when absent. It holds still once the person has left.
pub fn param(name: &'static str) -> Signal<String> {
    let screen = untrack(current).path;
    Memo::new(move |last: Option<&String>| {
        let Route { path, params } = current();
        let value = params.into_iter().find(|(other, _)| other == name).map(|(_, value)| value);
        if path == screen { value } else { last.cloned() }.unwrap_or_default()
    })
    .into()
}

/// Changes what a list shows, and returns to its first page.
pub fn set_filter(name: &str, value: &str) {
    // The browser reports a followed link a moment late, so the address is asked.
    Route::of_page().with("page", "").with(name, value).replace();
}

/// A parameter once the person has paused in typing it, for searches that cost a request.
pub fn settled_param(name: &'static str) -> Signal<String> {
    let typed = param(name);
    let settled = RwSignal::new(typed.get_untracked());
    super::reactive::effect(move || {
        let words = typed.get();
        if words != *settled.read_untracked() {
            spawn_scoped(async move {
                sleep(TYPING_PAUSE_MS).await;
                settled.set(words);
            });
        }
    });
    settled.into()
}

/// The page of a list, counted from 1.
pub fn page() -> Signal<usize> {
    let page = param("page");
    Signal::derive(move || page.read().parse().unwrap_or(1).max(1))
}

pub fn set_page(page: usize) {
    Route::of_page().with("page", &page.to_string()).go();
}

#[cfg(test)]
mod tests {
    use super::Route;

    #[test]
    fn any_text_survives_the_address() {
        let route = Route::to(&["outputs", "a/b?c#d %", "보고서"]).with("q", "1+1 & 2=👍");
        assert_eq!(Route::parse(&route.href()), route);
    }

    #[test]
    fn an_empty_parameter_is_left_out() {
        assert_eq!(Route::parse("#/outputs/?q=x&page=2").with("q", "").href(), "#/outputs?page=2");
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_text_survives_in_an_address(segment in "\\PC{1,12}", value in "\\PC{0,12}") {
            let route = Route::to(&["sites", &segment]).with("q", &value);
            assert_eq!(Route::parse(&route.href()), route);
        }
    }
}
