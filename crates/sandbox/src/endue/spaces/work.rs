//! Work that an external agent gives a room.

use serde_json::{Value, json};

use super::rooms::{Author, Message, Room};
use super::{Guest, POSTS};
use crate::Millis;
use crate::context::Context;
use crate::endue::spend;
use crate::mcp::{Failure, ToolResult};
use crate::wire::{ValueExt, has_words, iso};

const RUNS_AT_ONCE: usize = 2;

pub struct Work {
    id: String,
    key: Option<String>,
    room: &'static Room,
    thread_id: String,
    title: String,
    created_at: Millis,
    starts_at: Millis,
    ends_at: Millis,
}

impl Work {
    fn status(&self, now: Millis) -> &'static str {
        match () {
            () if now < self.starts_at => "queued",
            () if now < self.ends_at => "in_progress",
            () if has_words(&self.title, "approve") => "needs_you",
            () if has_words(&self.title, "fail") => "failed",
            () => "done",
        }
    }

    fn reference(&self, now: Millis) -> Value {
        json!({
            "work_item_id": self.id,
            "status": self.status(now),
            "thread_id": self.thread_id,
            "room_id": self.room.id,
        })
    }

    fn view(&self, now: Millis) -> Value {
        let status = self.status(now);
        self.reference(now).and(json!({
            "space_id": self.room.space.id,
            "title": self.title,
            "needs_decision": status == "needs_you",
            "outputs": Vec::from_iter((status == "done").then_some("summary.md")),
            "created_at": iso(self.created_at),
            "started_at": (status != "queued").then(|| iso(self.starts_at)),
            "finished_at": matches!(status, "done" | "failed").then(|| iso(self.ends_at)),
        }))
    }
}

impl Guest {
    pub fn start_work(&mut self, cx: &mut Context, did: &str, input: &Value) -> ToolResult {
        let room = self.room(input)?;
        let key = input.optional("client_request_id");
        let is_repeat = |work: &&Work| key.is_some() && work.key.as_deref() == key && work.room.id == room.id;
        if let Some(earlier) = self.work.iter().find(is_repeat) {
            return Ok(earlier.view(cx.now).into());
        }
        let under_way =
            self.work.iter().filter(|work| work.room.space.id == room.space.id && cx.now < work.ends_at);
        if cx.options.rate_limits && under_way.count() >= RUNS_AT_ONCE {
            return Err(Failure::conflict("You already have 2 runs in progress or queued in this space."));
        }
        spend(cx, &POSTS, &[did, room.space.id])?;

        let work = Work {
            id: cx.ids.next("wrk_"),
            key: key.map(Into::into),
            room,
            thread_id: cx.ids.next("thr_"),
            title: input.text("title").into(),
            created_at: cx.now,
            starts_at: cx.now + cx.options.work_ms / 10,
            ends_at: cx.now + cx.options.work_ms,
        };
        self.messages.push(Message {
            id: cx.ids.next("msg_"),
            room,
            thread_id: Some(work.thread_id.clone()),
            author: Author::Guest,
            text: format!("{}\n\n{}", work.title, input.text("instructions")),
            at: cx.now,
        });
        for at in [work.starts_at, work.ends_at] {
            let text = format!("“{}” is now {}.", work.title, work.status(at).replace('_', " "));
            self.inbox.add(at, "work_status", room.space, work.reference(at).and(json!({ "text": text })));
        }
        let started = work.view(cx.now);
        self.work.push(work);
        Ok(started.into())
    }

    pub fn work_status(&self, cx: &Context, input: &Value) -> ToolResult {
        let space = self.space(input)?;
        let work = self
            .work
            .iter()
            .find(|work| work.id == input.text("work_item_id") && work.room.space.id == space.id);
        Ok(work.ok_or(Failure::not_found("work item"))?.view(cx.now).into())
    }
}
