//! IndexedDB as an ordered map from text to text.

use futures::future::{FutureExt, LocalBoxFuture, Shared};
use idb::{Database, DatabaseEvent, Factory, KeyRange, ObjectStoreParams, Query, TransactionMode};
use std::rc::Rc;
use wasm_bindgen::{JsCast, JsValue};

use super::Failure;
use super::records::Change;

const NAME: &str = "endue-client";
const STORE: &str = "records";
/// The version of every record's format. An older app refuses to open a newer database.
const FORMAT: u32 = 2;

type Opened = Result<Rc<Database>, Failure>;

thread_local! {
    static DATABASE: Shared<LocalBoxFuture<'static, Opened>> = open().boxed_local().shared();
}

async fn open() -> Opened {
    let mut request = Factory::new()?.open(NAME, Some(FORMAT))?;
    request.on_upgrade_needed(|event| {
        // Format 1 has the store already. After any other failure, the first transaction reports it.
        let _ = event.database().and_then(|new| new.create_object_store(STORE, ObjectStoreParams::new()));
    });
    let mut database = request.await?;
    // Stand aside for a newer version in another tab.
    database.on_version_change(|event| {
        if let Some(database) = event.target() {
            database.unchecked_into::<web_sys::IdbDatabase>().close();
        }
        super::report_unsaved(Failure::Newer);
    });
    Ok(Rc::new(database))
}

async fn begin(mode: TransactionMode) -> Result<idb::Transaction, Failure> {
    Ok(DATABASE.with(Clone::clone).await?.transaction(&[STORE], mode)?)
}

async fn finish(transaction: idb::Transaction) -> Result<(), Failure> {
    let raw = web_sys::IdbTransaction::from(transaction);
    if idb::Transaction::from(raw.clone()).await?.is_committed() {
        return Ok(());
    }
    Err(JsValue::from(raw.error()).into())
}

fn starting_with(prefix: &str) -> Result<Query, Failure> {
    Ok(KeyRange::bound(&prefix.into(), &format!("{prefix}\u{ffff}").into(), None, None)?.into())
}

/// Lets `read` end even if its caller goes: `idb` throws when a request outlives its future.
async fn to_the_end<T: 'static>(
    read: impl Future<Output = Result<T, Failure>> + 'static,
) -> Result<T, Failure> {
    let (sender, result) = futures::channel::oneshot::channel();
    leptos::task::spawn_local(read.map(|read| drop(sender.send(read))));
    result.await.map_err(|cancelled| Failure::Other(cancelled.to_string()))?
}

pub async fn get(key: &str) -> Result<Option<String>, Failure> {
    let key = JsValue::from(key);
    to_the_end(async {
        let store = begin(TransactionMode::ReadOnly).await?.object_store(STORE)?;
        Ok(store.get(key)?.await?.and_then(|value| value.as_string()))
    })
    .await
}

pub async fn list(prefix: &str) -> Result<Vec<(String, String)>, Failure> {
    let range = starting_with(prefix)?;
    to_the_end(async move {
        read_range(&begin(TransactionMode::ReadOnly).await?.object_store(STORE)?, range).await
    })
    .await
}

pub async fn keys() -> Result<Vec<String>, Failure> {
    to_the_end(async {
        let store = begin(TransactionMode::ReadOnly).await?.object_store(STORE)?;
        Ok(store.get_all_keys(None, None)?.await?.iter().filter_map(JsValue::as_string).collect())
    })
    .await
}

async fn read_range(store: &idb::ObjectStore, range: Query) -> Result<Vec<(String, String)>, Failure> {
    let keys = store.get_all_keys(Some(range.clone()), None)?.await?;
    let pairs = keys.into_iter().zip(store.get_all(Some(range), None)?.await?);
    Ok(pairs.filter_map(|(key, value)| key.as_string().zip(value.as_string())).collect())
}

/// Reads all under `prefix`, and makes all the changes that follow from it or none, in one transaction.
pub async fn change_under(
    prefix: &str,
    change: &mut dyn FnMut(Vec<(String, String)>) -> Vec<Change>,
) -> Result<(), Failure> {
    let transaction = begin(TransactionMode::ReadWrite).await?;
    let store = transaction.object_store(STORE)?;
    let write = |Change { key, text }| match text {
        Some(text) => store.put(&text.into(), Some(&key.into())).map(drop),
        None => store.delete(JsValue::from(key)).map(drop),
    };
    if let Err(refusal) =
        change(read_range(&store, starting_with(prefix)?).await?).into_iter().try_for_each(write)
    {
        let _ = web_sys::IdbTransaction::from(transaction).abort();
        return Err(refusal.into());
    }
    finish(transaction).await
}

/// Reads and writes in one transaction, so that no other tab gets in between. `None` changes nothing.
pub async fn update(
    key: &str,
    change: &mut dyn FnMut(Option<String>) -> Option<String>,
) -> Result<(), Failure> {
    let transaction = begin(TransactionMode::ReadWrite).await?;
    let store = transaction.object_store(STORE)?;
    let old = store.get(JsValue::from(key))?.await?;
    let Some(new) = change(old.and_then(|value| value.as_string())) else { return Ok(()) };
    store.put(&new.into(), Some(&key.into()))?;
    finish(transaction).await
}

/// Removes every key that starts with one of `prefixes`, or none.
pub async fn remove(prefixes: &[String]) -> Result<(), Failure> {
    let transaction = begin(TransactionMode::ReadWrite).await?;
    let store = transaction.object_store(STORE)?;
    for prefix in prefixes {
        store.delete(starting_with(prefix)?)?;
    }
    finish(transaction).await
}

impl From<idb::Error> for Failure {
    fn from(error: idb::Error) -> Self {
        match error {
            idb::Error::DomException(exception) => JsValue::from(exception).into(),
            idb::Error::IndexedDbOpenFailed(thrown)
            | idb::Error::UpdateFailed(thrown)
            | idb::Error::AddFailed(thrown) => thrown.into(),
            other => Self::Other(other.to_string()),
        }
    }
}
