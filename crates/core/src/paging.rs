//! Walking a list that comes in pages.

use std::marker::PhantomData;

use crate::json::{FromJson, Kind};
use crate::{Json, LocalFuture, Result, error};

/// The most pages that one walk reads.
pub const MAX_PAGES: u32 = 1_000;

/// How a list is paged. Each name comes with its alternatives, best first.
#[derive(Clone, Copy)]
pub(crate) struct Paging {
    pub items: &'static [&'static str],
    /// What tells items apart. One that comes again on a later page is dropped.
    pub id: &'static [&'static str],
    pub step: Step,
}

#[derive(Clone, Copy)]
pub(crate) enum Step {
    /// The result's member `from` goes back as the argument `to`.
    Cursor { from: &'static [&'static str], to: &'static str },
    /// The argument `page` counts from 1.
    Numbered { size: usize, last: u32 },
}

type Fetch<J> = Box<dyn Fn(J) -> LocalFuture<'static, Result<J>>>;

/// A list that is fetched as it is read. After an error, the next read tries the same page again.
pub struct Pages<J, Item = J> {
    walk: Walk<J>,
    item: PhantomData<Item>,
}

struct Walk<J> {
    paging: Paging,
    fetch: Fetch<J>,
    /// The arguments for the next page, until there is none.
    next: Option<J>,
    pages: u32,
    received: usize,
    seen_items: J,
    seen_cursors: J,
    previous: J,
}

impl<J: Json, Item> Pages<J, Item> {
    pub(crate) fn new(
        paging: Paging,
        first: J,
        fetch: impl Fn(J) -> LocalFuture<'static, Result<J>> + 'static,
    ) -> Self {
        let walk = Walk {
            paging,
            fetch: Box::new(fetch),
            next: Some(first),
            pages: 0,
            received: 0,
            seen_items: J::object(),
            seen_cursors: J::object(),
            previous: J::null(),
        };
        Self { walk, item: PhantomData }
    }

    /// Whether there may be another page.
    pub fn has_more(&self) -> bool {
        self.walk.next.is_some()
    }

    /// The next page's items as an array, or `None` after the last page.
    pub fn next_array(&mut self) -> LocalFuture<'_, Result<Option<J>>> {
        self.walk.advance()
    }

    /// The next page's items, or `None` after the last page.
    pub async fn next_page(&mut self) -> Result<Option<Vec<Item>>>
    where
        Item: FromJson<J>,
    {
        let Some(items) = self.next_array().await? else { return Ok(None) };
        let unexpected =
            || error!(InvalidResponse, "The list's items have an unexpected shape.").with_result(&items);
        Vec::from_json(items.clone()).map(Some).ok_or_else(unexpected)
    }

    /// The items of all the remaining pages, as one array.
    pub async fn all(mut self) -> Result<J> {
        let mut all = self.next_array().await?.unwrap_or_else(J::array);
        while let Some(items) = self.next_array().await? {
            items.items().for_each(|item| all.push(item));
        }
        Ok(all)
    }

    /// The same walk, with plain JSON for items.
    pub fn untyped(self) -> Pages<J> {
        Pages { walk: self.walk, item: PhantomData }
    }
}

impl<J: Json> Walk<J> {
    fn advance(&mut self) -> LocalFuture<'_, Result<Option<J>>> {
        Box::pin(async move {
            let Some(arguments) = self.next.clone() else { return Ok(None) };
            if self.pages >= MAX_PAGES {
                return Err(error!(
                    TooLarge,
                    "The list goes on past the limit of {MAX_PAGES} pages. Narrow it down."
                ));
            }
            let page = (self.fetch)(arguments.clone()).await?;
            let items = items_of(&page, self.paging.items)?;
            self.pages += 1;
            self.next = self.following(&arguments, &page, items.count());
            if self.pages == 1 && self.next.is_none() {
                return Ok(Some(items));
            }
            // A repeated cursor may bring the last page once more, and its items need not have ids.
            let previous = std::mem::replace(&mut self.previous, page.clone());
            if self.next.is_none() && previous.to_json_text() == page.to_json_text() {
                return Ok(None);
            }
            let fresh = self.unseen(&items);
            // A server that ignores `page` would otherwise be asked for ever.
            if fresh.count() == 0 && matches!(self.paging.step, Step::Numbered { .. }) {
                self.next = None;
            }
            Ok(Some(fresh))
        })
    }

    fn following(&mut self, arguments: &J, page: &J, count: usize) -> Option<J> {
        let (name, value) = match self.paging.step {
            Step::Cursor { from, to } => {
                // An empty cursor is a real one.
                let cursor =
                    page.any_field(from).filter(|cursor| self.seen_cursors.entry(cursor).is_none())?;
                self.seen_cursors.insert(&cursor, J::null());
                (to, cursor)
            }
            Step::Numbered { size, last } => {
                let number = arguments.float("page").unwrap_or(1.0);
                let size = arguments.float("limit").map_or(size, |limit| limit as usize);
                if self.pages == 1 {
                    self.received = (number as usize).saturating_sub(1).saturating_mul(count);
                }
                self.received = self.received.saturating_add(count);
                let by_total = page.float("total").map(|total| (self.received as f64) < total);
                let has_more = page.flag("has_more").or(by_total).unwrap_or(count >= size);
                ("page", (has_more && number < last.into()).then(|| J::number(number + 1.0))?)
            }
        };
        Some(arguments.members().with(name, value))
    }

    fn unseen(&mut self, items: &J) -> J {
        let mut fresh = J::array();
        for item in items.items() {
            match item.any_field(self.paging.id) {
                Some(id) if self.seen_items.entry(&id).is_some() => continue,
                Some(id) => self.seen_items.insert(&id, J::null()),
                None => {}
            }
            fresh.push(item);
        }
        fresh
    }
}

/// A page's items: under an expected name, or the page itself, or the only array in it.
pub(crate) fn items_of<J: Json>(page: &J, names: &[&'static str]) -> Result<J> {
    let is_array = |value: &J| value.kind() == Kind::Array;
    let only_array = || {
        let mut arrays = page.keys().items().filter_map(|key| page.entry(&key)).filter(is_array);
        arrays.next().filter(|_| arrays.next().is_none())
    };
    page.any_field(names).or(Some(page.clone())).filter(is_array).or_else(only_array).ok_or_else(|| {
        error!(InvalidResponse, "The server's result has no list where one was expected. It is in `result`.")
            .with_result(page)
    })
}
