use std::cell::Cell;
use std::rc::Rc;

use endue_binding::{UNDEFINED, run};
use endue_core::endue::Inbox;
use endue_core::paging::Pages;
use endue_core::{Json, error};
use endue_fetch::{Fetch, JsJson};
use wasm_bindgen::prelude::*;

/// A position in a list. It is empty while a step is under way, and after one has failed.
#[wasm_bindgen]
pub struct Cursor(Rc<Cell<Option<Source>>>);

enum Source {
    Pages(Pages<JsJson>),
    Inbox(Inbox<Fetch>),
}

impl From<Pages<JsJson>> for Cursor {
    fn from(pages: Pages<JsJson>) -> Self {
        Self(Rc::new(Cell::new(Some(Source::Pages(pages)))))
    }
}

impl From<Inbox<Fetch>> for Cursor {
    fn from(inbox: Inbox<Fetch>) -> Self {
        Self(Rc::new(Cell::new(Some(Source::Inbox(inbox)))))
    }
}

#[wasm_bindgen]
impl Cursor {
    /// Resolves `task` with an array of the next items, or with `undefined` at the end.
    pub fn next(&self, task: JsValue) {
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
