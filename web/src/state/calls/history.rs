//! Saved calls, and the latest ones. Their arguments are stored, and their results are not.

use serde::{Deserialize, Serialize};

use super::Request;
use crate::platform::storage::{Watched, records};
use crate::platform::{new_id, time};

/// The id of each entry begins with the list that it is in.
pub const SAVED: &str = "saved/";
pub const RECENT: &str = "recent/";
const MAX_RECENT: usize = 100;

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub request: Request,
    pub at: f64,
    /// A saved call's name, or how a recent one ended.
    pub label: String,
}

/// How a recent call ended. Its word is stored as the entry's label.
#[derive(Clone, Copy)]
pub enum Outcome {
    Completed,
    Failed,
    Cancelled,
    Unknown,
}

impl Outcome {
    pub fn word(self) -> &'static str {
        match self {
            Self::Completed => "completed",
            Self::Failed => "failed",
            Self::Cancelled => "cancelled",
            Self::Unknown => "unknown",
        }
    }

    pub fn of_label(label: &str) -> Self {
        let known = [Self::Completed, Self::Failed, Self::Cancelled];
        known.into_iter().find(|outcome| outcome.word() == label).unwrap_or(Self::Unknown)
    }
}

fn prefix(connection: &str) -> String {
    format!("call/{connection}/")
}

pub fn entries(connection: &str) -> Watched<Entry> {
    Watched::new(prefix(connection))
}

async fn add(connection: &str, list: &str, request: Request, label: &str) -> String {
    let key = format!("{}{list}{}", prefix(connection), new_id());
    records::put(&key, &Entry { request, at: time::now(), label: label.into() }).await;
    key
}

pub async fn save(connection: &str, request: Request, name: &str) {
    add(connection, SAVED, request, name).await;
}

/// Removes one entry by its id, or a whole list.
pub async fn remove(connection: &str, id: &str) {
    records::remove(&[format!("{}{id}", prefix(connection))]).await;
}

/// Notes a call before it is sent, so that one cut off by a reload shows as unknown. Returns its key.
pub async fn begin(connection: &str, request: Request) -> String {
    add(connection, RECENT, request, Outcome::Unknown.word()).await
}

pub async fn end(connection: &str, key: &str, outcome: Outcome) {
    records::update(key, |entry: &mut Entry| entry.label = outcome.word().into()).await;
    let recent = format!("{}{RECENT}", prefix(connection));
    let old = records::list::<Entry>(&recent).await.into_iter().rev().skip(MAX_RECENT);
    records::remove(&old.map(|(id, _)| format!("{recent}{id}")).collect::<Vec<_>>()).await;
}
