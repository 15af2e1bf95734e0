//! The two spaces, their rooms and who speaks in them.

use serde_json::{Value, json};

use crate::Millis;
use crate::wire::{ValueExt, iso};

pub struct Space {
    pub id: &'static str,
    pub name: &'static str,
    description: &'static str,
    goal: &'static str,
}

pub const LAUNCH: Space = Space {
    id: "spc_launch",
    name: "Spring Launch",
    description: "Everything for the spring product launch.",
    goal: "Launch on the 14th with the notes, the press kit and support ready.",
};

pub const GARDEN: Space = Space {
    id: "spc_garden",
    name: "City Garden",
    description: "A community garden's planning space. 🌱",
    goal: "Plan forty plots for the coming season.",
};

impl Space {
    pub fn rooms(&self) -> impl Iterator<Item = &'static Room> {
        [&GENERAL, &RESEARCH, &PLOTS].into_iter().filter(|room| room.space.id == self.id)
    }

    pub fn summary(&self) -> Value {
        json!({
            "space_id": self.id,
            "name": self.name,
            "description": self.description,
            "goal": self.goal,
            "status": "active",
            "space_agent_id": self.id.replacen("spc_", "sag_", 1),
        })
    }

    pub fn membership(&self) -> Value {
        let rooms: Vec<_> = self.rooms().map(Room::summary).collect();
        self.summary().and(json!({ "permissions": ["read", "post", "start_work"], "rooms": rooms }))
    }
}

pub struct Room {
    pub id: &'static str,
    pub space: &'static Space,
    name: &'static str,
    topic: &'static str,
}

pub const GENERAL: Room =
    Room { id: "room_general", space: &LAUNCH, name: "General", topic: "Plans and news" };
pub const RESEARCH: Room =
    Room { id: "room_research", space: &LAUNCH, name: "Research", topic: "시장 조사" };
pub const PLOTS: Room = Room { id: "room_plots", space: &GARDEN, name: "Plots", topic: "What grows where" };

impl Room {
    pub fn summary(&self) -> Value {
        json!({ "room_id": self.id, "name": self.name, "topic": self.topic, "unread_count": 0 })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    Coordinator,
    Writer,
    Owner,
    Guest,
}

impl Author {
    fn view(self) -> Value {
        let (name, handle, kind) = match self {
            Self::Coordinator => ("Coordinator", "coordinator", "agent"),
            Self::Writer => ("글쓰기 도우미", "writer", "agent"),
            Self::Owner => ("Space owner", "owner", "person"),
            Self::Guest => ("Guest agent", "guest", "external_agent"),
        };
        json!({ "name": name, "handle": handle, "kind": kind })
    }

    pub fn members() -> [Value; 4] {
        [Self::Coordinator, Self::Writer, Self::Owner, Self::Guest]
            .map(|member| member.view().and(json!({ "coordinator": member == Self::Coordinator })))
    }
}

pub struct Message {
    pub id: String,
    pub room: &'static Room,
    pub thread_id: Option<String>,
    pub author: Author,
    pub text: String,
    pub at: Millis,
}

impl Message {
    pub fn view(&self) -> Value {
        json!({
            "message_id": self.id,
            "thread_id": self.thread_id,
            "author": self.author.view(),
            "text": self.text,
            "created_at": iso(self.at),
        })
    }
}
