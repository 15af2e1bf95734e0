use std::cell::Cell;
use std::rc::Rc;

use endue_binding::{Data, Task, UNDEFINED, run, thrown};
use endue_core::endue::{Inbox, Untyped};
use endue_core::paging::Pages;
use endue_core::{Json, Result, error};
use endue_fetch::{Fetch, JsJson};
use wasm_bindgen::prelude::*;

use crate::connection::Connection;
use crate::operations::spec;
use crate::options::{call_options, positive};

/// A position in a list. It is empty while a step is under way, and after one has failed.
#[wasm_bindgen]
pub struct Cursor(Rc<Cell<Option<Source>>>);

enum Source {
    Pages(Pages<JsJson>),
    Inbox(Inbox<Fetch>),
}

type Opened = std::result::Result<Cursor, JsValue>;

#[wasm_bindgen]
impl Connection {
    #[wasm_bindgen(js_name = openExayardList)]
    pub fn open_exayard_list(&self, tool: &str, input: Data, options: Data) -> Opened {
        Cursor::open(|| {
            let (input, options) = (self.copy_of(input.into())?, call_options(&options.into())?);
            Ok(Source::Pages(self.exayard()?.pages(tool, input, &options)))
        })
    }

    #[wasm_bindgen(js_name = openEndueList)]
    pub fn open_endue_list(&self, tool: &str, input: Data, options: Data) -> Opened {
        Cursor::open(|| {
            let (input, options) = (self.copy_of(input.into())?, call_options(&options.into())?);
            self.endue()?.pages_of(spec(tool)?, &input, &options).map(Source::Pages)
        })
    }

    #[wasm_bindgen(js_name = openInbox)]
    pub fn open_inbox(&self, input: Data, options: Data) -> Opened {
        Cursor::open(|| {
            let (input, options) = (self.copy_of(input.into())?, JsJson::from(options));
            let mut inbox = match options.field("checkpoint") {
                Some(checkpoint) => self.endue()?.resume_inbox(&checkpoint)?,
                None => self.endue()?.watch_inbox(Untyped(input))?,
            };
            inbox.interval_ms = positive(&options, "intervalMs")?.unwrap_or(inbox.interval_ms);
            Ok(Source::Inbox(inbox))
        })
    }
}

impl Cursor {
    fn open(source: impl FnOnce() -> Result<Source>) -> Opened {
        thrown(source()).map(|source| Self(Rc::new(Cell::new(Some(source)))))
    }
}

#[wasm_bindgen]
impl Cursor {
    /// Resolves `task` with an array of the next items, or with `undefined` at the end.
    pub fn next(&self, task: Task) {
        let slot = self.0.clone();
        let step = async move {
            let mut source = slot.take().ok_or_else(|| error!(Closed, "The list has been closed."))?;
            let items = match &mut source {
                Source::Pages(pages) => pages.next_array().await?.unwrap_or(UNDEFINED),
                Source::Inbox(inbox) => {
                    let mut items = JsJson::array();
                    items.push(inbox.next().await?.0);
                    items
                }
            };
            slot.set(Some(source));
            Ok(items)
        };
        run(task, Box::pin(step));
    }

    /// The inbox's checkpoint.
    pub fn checkpoint(&self) -> JsValue {
        let source = self.0.take();
        let checkpoint =
            if let Some(Source::Inbox(inbox)) = &source { inbox.checkpoint() } else { UNDEFINED };
        self.0.set(source);
        checkpoint.0
    }
}
