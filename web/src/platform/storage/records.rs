//! Typed records, stored as JSON under keys such as `turn/<connection>/<conversation>/<id>`.
//!
//! A write must run to its end, so await it in a task of its own and not in one that a view can abort.

use serde::{Serialize, de::DeserializeOwned};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use super::{database, report, report_unsaved, watched};

thread_local! {
    static UNSAVED: RefCell<BTreeMap<String, String>> = RefCell::default();
}

pub async fn get<T: DeserializeOwned>(key: &str) -> Option<T> {
    decode(&get_text(key).await?)
}

/// The records whose keys start with `prefix`, each with the rest of its key, and in that order.
pub async fn list<T: DeserializeOwned>(prefix: &str) -> Vec<(String, T)> {
    decode_all(with_unsaved(prefix, database::list(prefix).await.map_err(report_unsaved).unwrap_or_default()))
}

/// The first part of every key, such as `turn`.
pub async fn kinds() -> BTreeSet<String> {
    let mut keys = database::keys().await.map_err(report_unsaved).unwrap_or_default();
    UNSAVED.with_borrow(|unsaved| keys.extend(unsaved.keys().cloned()));
    let mut kinds = BTreeSet::new();
    kinds.extend(keys.iter().filter_map(|key| Some(key.split_once('/')?.0.to_owned())));
    kinds
}

pub async fn put<T: Serialize>(key: &str, value: &T) {
    let text = serde_json::to_string(value).ok();
    write(key, &mut |_| text.clone()).await;
}

/// Changes a record as it is stored now, whatever another tab did to it. A deleted one stays deleted.
pub async fn update<T: Serialize + DeserializeOwned>(key: &str, change: impl Fn(&mut T)) {
    let mut rewrite = |old: Option<String>| {
        let mut value = decode(&old?)?;
        change(&mut value);
        serde_json::to_string(&value).ok()
    };
    write(key, &mut rewrite).await;
}

/// Stores a record unless there is one under that key.
pub async fn add<T: Serialize>(key: &str, value: &T) {
    let text = serde_json::to_string(value).ok();
    write(key, &mut |old| text.clone().filter(|_| old.is_none())).await;
}

/// Removes every record whose key starts with one of `prefixes`.
pub async fn remove(prefixes: &[String]) {
    if prefixes.is_empty() {
        return;
    }
    UNSAVED.with_borrow_mut(|unsaved| {
        unsaved.retain(|key, _| !prefixes.iter().any(|prefix| key.starts_with(prefix)))
    });
    database::remove(prefixes).await.unwrap_or_else(report_unsaved);
    prefixes.iter().for_each(|prefix| watched::announce(prefix));
}

/// A record's new text, or its removal.
#[derive(Clone)]
pub struct Change {
    pub(super) key: String,
    pub(super) text: Option<String>,
}

impl Change {
    pub fn to<T: Serialize>(key: String, value: Option<&T>) -> Self {
        Self { key, text: value.and_then(|value| serde_json::to_string(value).ok()) }
    }
}

/// Makes the changes that follow from the records under `prefix`, with no other tab getting in between.
pub async fn change_under<T: DeserializeOwned>(
    prefix: &str,
    change: &mut dyn FnMut(Vec<(String, T)>) -> Vec<Change>,
) {
    let mut changes = Vec::new();
    let mut decide = |stored| {
        changes = change(decode_all(with_unsaved(prefix, stored)));
        changes.clone()
    };
    let is_saved = database::change_under(prefix, &mut decide).await.map_err(report_unsaved).is_ok();
    if !is_saved {
        decide(database::list(prefix).await.unwrap_or_default());
    }
    for Change { key, text } in changes.iter().cloned() {
        match text.filter(|_| !is_saved) {
            Some(text) => UNSAVED.with_borrow_mut(|unsaved| unsaved.insert(key, text)),
            None => UNSAVED.with_borrow_mut(|unsaved| unsaved.remove(&key)),
        };
    }
    for Change { key, text } in changes {
        // A full database can still remove.
        if text.is_none() && !is_saved {
            let _ = database::remove(std::slice::from_ref(&key)).await;
        }
        watched::announce(&key);
    }
}

/// Removes the stored copy of a record whose latest change could not be stored, where that copy would mislead.
/// Gives `false` if such a copy is still there.
pub async fn discard_if_outdated(key: &str) -> bool {
    unsaved(key).is_none()
        || database::remove(&[key.into()]).await.is_ok()
        || !matches!(database::get(key).await, Ok(Some(_)))
}

fn unsaved(key: &str) -> Option<String> {
    UNSAVED.with_borrow(|unsaved| unsaved.get(key).cloned())
}

async fn get_text(key: &str) -> Option<String> {
    let stored = database::get(key).await.map_err(report_unsaved).unwrap_or_default();
    unsaved(key).or(stored)
}

/// By the rest of their keys. An unsaved text stands in for the stored one.
fn with_unsaved(prefix: &str, mut texts: Vec<(String, String)>) -> BTreeMap<String, String> {
    UNSAVED.with_borrow(|unsaved| {
        let matching = unsaved.iter().filter(|(key, _)| key.starts_with(prefix));
        texts.extend(matching.map(|(key, text)| (key.clone(), text.clone())));
    });
    let mut by_rest = BTreeMap::new();
    by_rest
        .extend(texts.into_iter().filter_map(|(key, text)| Some((key.strip_prefix(prefix)?.into(), text))));
    by_rest
}

async fn write(key: &str, change: &mut dyn FnMut(Option<String>) -> Option<String>) {
    let written = database::update(key, &mut |stored| change(unsaved(key).or(stored))).await;
    if written.map_err(report_unsaved).is_ok() {
        UNSAVED.with_borrow_mut(|unsaved| unsaved.remove(key));
    } else if let Some(text) = change(get_text(key).await) {
        UNSAVED.with_borrow_mut(|unsaved| unsaved.insert(key.into(), text));
    }
    watched::announce(key);
}

fn decode_all<T: DeserializeOwned>(texts: BTreeMap<String, String>) -> Vec<(String, T)> {
    texts.into_iter().filter_map(|(rest, text)| Some((rest, decode(&text)?))).collect()
}

fn decode<T: DeserializeOwned>(text: &str) -> Option<T> {
    let damaged =
        |_| report("A stored record is damaged and is not shown. It has been left as it is.".into());
    serde_json::from_str(text).map_err(damaged).ok()
}
