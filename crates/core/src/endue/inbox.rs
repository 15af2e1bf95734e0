//! Following the inbox so that no item is lost or repeated, across restarts too.

use super::results::InboxItem;
use super::tools::ListInbox;
use super::{Endue, Input, Tool, WaitOptions};
use crate::json::Kind;
use crate::paging::items_of;
use crate::time::Priority;
use crate::{CallOptions, Host, Json, Millis, Result, error};

const CHECKPOINT_VERSION: f64 = 1.0;
const DEFAULT_WINDOW: Millis = 24 * 60 * 60 * 1000;
/// Answers tend to follow each other, so polls are quick after an item and slow down from there.
const INTERVAL_AFTER_AN_ITEM: Millis = 2_000;
const MAX_SEEN: usize = 500;

/// A position in the inbox.
pub struct Inbox<H: Host> {
    /// The longest time between polls: 10 s by default.
    pub interval_ms: Millis,
    endue: Endue<H>,
    /// `{since, space_id}` of the page that is being delivered, or else of the next one.
    arguments: H::Json,
    /// The items that a call with these arguments could return again, and that have been delivered.
    seen: Vec<String>,
    page: Option<Page<H::Json>>,
    is_caught_up: bool,
    began: Millis,
}

struct Page<J> {
    items: J,
    position: usize,
    next_since: Option<J>,
    has_more: bool,
}

impl<H: Host> Endue<H> {
    /// Follows the inbox from `input.since`, or from the last 24 hours.
    pub fn watch_inbox(&self, input: impl Input<ListInbox, H::Json>) -> Result<Inbox<H>> {
        Ok(Inbox {
            interval_ms: 10_000,
            arguments: self.checked(ListInbox::SPEC, &input.into_arguments())?,
            endue: self.clone(),
            seen: Vec::new(),
            page: None,
            is_caught_up: false,
            began: self.client.host().now(),
        })
    }

    /// Follows the inbox from an [`Inbox::checkpoint`].
    pub fn resume_inbox(&self, checkpoint: &H::Json) -> Result<Inbox<H>> {
        let seen = checkpoint.field("seen").filter(|seen| seen.kind() == Kind::Array);
        let Some(seen) = seen.filter(|_| checkpoint.float("version") == Some(CHECKPOINT_VERSION)) else {
            return Err(error!(
                InvalidInput,
                "This is not an inbox checkpoint, or it is from a newer version."
            ));
        };
        let arguments = H::Json::object()
            .with_some("since", checkpoint.field("since"))
            .with_some("space_id", checkpoint.field("space_id"));
        let seen = seen.items().map(|id| id.to_plain_text()).collect();
        Ok(Inbox { seen, ..self.watch_inbox(super::Untyped(arguments))? })
    }
}

impl<H: Host> Inbox<H> {
    /// The next item, however long it takes to come. A short outage is waited out.
    pub async fn next(&mut self) -> Result<InboxItem<H::Json>> {
        let mut interval = INTERVAL_AFTER_AN_ITEM;
        loop {
            if let Some(item) = self.take()? {
                return Ok(item);
            }
            if self.is_caught_up {
                self.endue.client.pause(interval.min(self.interval_ms)).await?;
                interval = interval.saturating_mul(2);
            }
            let options = WaitOptions::default();
            let page = self
                .endue
                .read_through_outage(ListInbox::SPEC, &self.arguments, Priority::Background, &options)
                .await?;
            self.open(&page)?;
        }
    }

    /// The next item that is there already, or `None` once the inbox has been read to its end.
    pub async fn next_waiting(
        &mut self,
        options: &CallOptions<H::Json>,
    ) -> Result<Option<InboxItem<H::Json>>> {
        loop {
            let item = self.take()?;
            if item.is_some() || std::mem::take(&mut self.is_caught_up) {
                return Ok(item);
            }
            self.open(&self.endue.call_spec(ListInbox::SPEC, self.arguments.clone(), options).await?)?;
        }
    }

    /// Plain JSON from which to go on after the last item that was returned. Store it once that
    /// item has been dealt with.
    pub fn checkpoint(&self) -> H::Json {
        let mut seen = H::Json::array();
        self.seen.iter().for_each(|id| seen.push(Json::string(id)));
        // Endue's default window moves on, so the checkpoint pins where it began.
        let window = || {
            H::Json::string(&self.endue.client.host().format_time(self.began.saturating_sub(DEFAULT_WINDOW)))
        };
        let since = self.arguments.field("since").unwrap_or_else(window);
        self.arguments
            .members()
            .with("version", Json::number(CHECKPOINT_VERSION))
            .with("since", since)
            .with("seen", seen)
    }

    fn open(&mut self, result: &H::Json) -> Result<()> {
        let items = items_of(result, &["items"])?;
        let has_more = result.flag("has_more") == Some(true);
        self.page = Some(Page { items, position: 0, next_since: result.field("next_since"), has_more });
        self.is_caught_up = false;
        Ok(())
    }

    /// The open page's next new item. At the end of the page, moves on to the next one's arguments.
    fn take(&mut self) -> Result<Option<InboxItem<H::Json>>> {
        let Some(mut page) = self.page.take() else { return Ok(None) };
        let was_untouched = page.position == 0;
        while let Some(item) = page.items.at(page.position) {
            page.position += 1;
            let id = id_of(&item);
            if !self.seen.contains(&id) {
                self.remember(id);
                self.page = Some(page);
                return Ok(Some(InboxItem(item)));
            }
        }
        match page.next_since.filter(|next| next.to_text() != self.arguments.text("since")) {
            Some(since) => {
                self.arguments = self.arguments.members().with("since", since);
                self.seen = page.items.items().map(|item| id_of(&item)).collect();
            }
            None if page.has_more && was_untouched => {
                return Err(error!(
                    InvalidResponse,
                    "The inbox has more, but Endue's next_since does not lead to it."
                ));
            }
            None => {}
        }
        self.is_caught_up = !page.has_more;
        Ok(None)
    }

    fn remember(&mut self, id: String) {
        if self.seen.len() >= MAX_SEEN {
            self.seen.remove(0);
        }
        self.seen.push(id);
    }
}

/// The name of an item's id is a guess. Without it, the whole item has to serve.
fn id_of<J: Json>(item: &J) -> String {
    item.field("id").as_ref().unwrap_or(item).to_plain_text()
}
