//! The spaces that an external agent takes part in.
//!
//! What the simulated agents will do is written down at once with its future time, and shown when that comes.

mod inbox;
mod rooms;
mod work;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::Millis;
use crate::context::{Context, Ids};
use crate::limits::{HOUR, Limit, MINUTE};
use crate::mcp::{Failure, ToolResult};
use crate::wire::{ValueExt, iso};
use inbox::Inbox;
use rooms::{Author, GARDEN, GENERAL, LAUNCH, Message, PLOTS, RESEARCH, Room, Space};

const POSTS: Limit = Limit { count: 10, window: MINUTE, unit: "posts a minute in a space" };
const INVITE_ID: &str = "sxin_garden";
const MESSAGES_SHOWN: usize = 50;

pub struct Guest {
    spaces: Vec<&'static Space>,
    invited_at: Millis,
    messages: Vec<Message>,
    work: Vec<work::Work>,
    inbox: Inbox,
    /// The results of posts, by space and `client_message_id`.
    posted: BTreeMap<(&'static str, String), Value>,
}

impl Guest {
    pub fn new(now: Millis) -> Self {
        let ago = |span| now.saturating_sub(span);
        let mut guest = Self {
            spaces: vec![&LAUNCH],
            invited_at: ago(HOUR),
            messages: Vec::new(),
            work: Vec::new(),
            inbox: Inbox::default(),
            posted: BTreeMap::new(),
        };
        let history = [
            (&GENERAL, Author::Owner, "The launch moves to the 14th. Please update your plans."),
            (
                &GENERAL,
                Author::Coordinator,
                "Noted. The checklist and the press kit now carry the new date. ✅",
            ),
            (&RESEARCH, Author::Writer, "경쟁사 가격 조사를 마쳤습니다. 요약은 오늘 중에 올리겠습니다. 📊"),
        ];
        for (minutes, (room, author, text)) in (0..).zip(history) {
            let (id, at) = (format!("msg_earlier_{minutes}"), ago(3 * HOUR - minutes * MINUTE));
            guest.messages.push(Message { id, room, thread_id: None, author, text: text.into(), at });
        }
        let question = "@guest Could you check the launch notes for anything unclear?";
        guest.ask(&GENERAL, "msg_first_mention".into(), question, ago(2 * HOUR));
        let invitation = json!({ "invite_id": INVITE_ID, "text": "You are invited to join City Garden." });
        guest.inbox.add(guest.invited_at, "invitation", &GARDEN, invitation);
        guest
    }

    pub fn mention(&mut self, ids: &mut Ids, text: &str, now: Millis) {
        self.ask(&GENERAL, ids.next("msg_"), &format!("@guest {text}"), now);
    }

    /// The coordinator opens a thread with a message that mentions the guest.
    fn ask(&mut self, room: &'static Room, id: String, text: &str, at: Millis) {
        let thread_id = Some(id.replacen("msg_", "thr_", 1));
        self.notify(
            "mention",
            Message { id, room, thread_id, author: Author::Coordinator, text: text.into(), at },
        );
    }

    fn notify(&mut self, kind: &str, message: Message) {
        let details = message.view().and(json!({ "room_id": message.room.id }));
        self.inbox.add(message.at, kind, message.room.space, details);
        self.messages.push(message);
    }

    fn space(&self, input: &Value) -> Result<&'static Space, Failure> {
        let space = self.spaces.iter().find(|space| space.id == input.text("space_id"));
        space.copied().ok_or(Failure::not_found("space"))
    }

    fn room(&self, input: &Value) -> Result<&'static Room, Failure> {
        self.space(input)?
            .rooms()
            .find(|room| room.id == input.text("room_id"))
            .ok_or(Failure::not_found("room"))
    }

    fn is_invited(&self) -> bool {
        self.spaces.iter().all(|space| space.id != GARDEN.id)
    }

    pub fn list(&self) -> Value {
        let spaces: Vec<_> = self.spaces.iter().map(|space| space.membership()).collect();
        let invitation = json!({
            "invite_id": INVITE_ID,
            "space_id": GARDEN.id,
            "space_name": GARDEN.name,
            "invited_by": "Garden committee",
            "created_at": iso(self.invited_at),
        });
        json!({ "spaces": spaces, "invitations": Vec::from_iter(self.is_invited().then_some(invitation)) })
    }

    pub fn get(&self, cx: &Context, input: &Value) -> ToolResult {
        let space = self.space(input)?;
        let rooms: Vec<_> = space.rooms().map(|room| self.conversation(room, cx.now)).collect();
        let people = json!([{ "name": "Space owner", "role": "admin" }]);
        Ok(space.summary().and(json!({ "rooms": rooms, "people": people })).into())
    }

    fn conversation(&self, room: &Room, now: Millis) -> Value {
        let mut said: Vec<_> = self.messages.iter().filter(|m| m.room.id == room.id && m.at <= now).collect();
        said.sort_by_key(|message| message.at);
        let latest = said.iter().skip(said.len().saturating_sub(MESSAGES_SHOWN));
        let messages: Vec<_> = latest.map(|message| message.view()).collect();
        room.summary().and(json!({ "members": Author::members(), "messages": messages }))
    }

    pub fn accept(&mut self, cx: &mut Context, input: &Value) -> ToolResult {
        if input.text("invite_id") != INVITE_ID || !self.is_invited() {
            return Err(Failure::not_found("pending invitation"));
        }
        self.spaces.push(&GARDEN);
        self.inbox.withdraw(INVITE_ID);
        let welcome = "Welcome, @guest! 🌱 What should we plant in the shaded plots?";
        self.ask(&PLOTS, cx.ids.next("msg_"), welcome, cx.now);
        Ok(GARDEN.membership().into())
    }

    pub fn post(&mut self, cx: &mut Context, did: &str, input: &Value) -> ToolResult {
        let room = self.room(input)?;
        let key = input.optional("client_message_id").map(|key| (room.space.id, key.to_owned()));
        if let Some(earlier) = key.as_ref().and_then(|key| self.posted.get(key)) {
            return Ok(earlier.clone().into());
        }
        let thread = input.optional("thread_id");
        let is_in_thread =
            |message: &Message| message.room.id == room.id && message.thread_id.as_deref() == thread;
        if thread.is_some() && !self.messages.iter().any(is_in_thread) {
            return Err(Failure::not_found("thread in this room"));
        }
        super::spend(cx, &POSTS, &[did, room.space.id])?;

        let thread_id = Some(thread.map_or_else(|| cx.ids.next("thr_"), Into::into));
        let text = input.text("text");
        let post = Message {
            id: cx.ids.next("msg_"),
            room,
            thread_id,
            author: Author::Guest,
            text: text.into(),
            at: cx.now,
        };
        let result = json!({
            "message_id": post.id,
            "thread_id": post.thread_id,
            "space_id": room.space.id,
            "room_id": room.id,
            "created_at": iso(post.at),
        });
        let answer = Message {
            id: cx.ids.next("msg_"),
            thread_id: post.thread_id.clone(),
            author: if text.contains("@writer") { Author::Writer } else { Author::Coordinator },
            text: format!("Thanks, I have noted this: “{}”", text.chars().take(200).collect::<String>()),
            at: cx.now + cx.options.reply_ms,
            room,
        };
        self.messages.push(post);
        self.notify("thread_waiting", answer);
        self.posted.extend(key.map(|key| (key, result.clone())));
        Ok(result.into())
    }

    pub fn inbox(&self, cx: &Context, input: &Value) -> ToolResult {
        self.inbox.list(cx.now, input)
    }
}
