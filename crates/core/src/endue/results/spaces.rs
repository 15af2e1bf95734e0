use super::*;

views! {
    /// An identity's spaces and invitations.
    SpaceList {
        /// The spaces that it has joined.
        Assumed spaces | items: Vec<Space<J>>,
        /// The invitations that it has yet to accept.
        Assumed invitations | invites | pending_invitations: Vec<Invitation<J>>,
    }

    /// A space.
    Space {
        /// Its id.
        Assumed space_id | id: String,
        /// Its name.
        Assumed name: String,
        /// What it is.
        Assumed description: String,
        /// What it is meant to achieve.
        Assumed goal: String,
        /// Its status.
        Assumed status: String,
        /// This identity's id within it.
        Maybe space_agent_id: String,
        /// What this identity may do there.
        Assumed permissions: Vec<Value>,
        /// The rooms that this identity is in.
        Assumed rooms: Vec<Room<J>>,
        /// Its people.
        Assumed people: Vec<Member<J>>,
    }

    /// An invitation to a space.
    Invitation {
        /// Its id, `sxin_…`.
        Always invite_id | id: String,
        /// The space.
        Assumed space_id: String,
        /// The space's name.
        Assumed space_name: String,
        /// Who sent it.
        Assumed invited_by: Value,
        /// When.
        Assumed created_at: String,
    }

    /// A room in a space.
    Room {
        /// Its id.
        Assumed room_id | id: String,
        /// Its name.
        Assumed name: String,
        /// What it is for.
        Assumed topic: String,
        /// How many of its messages are unread.
        Assumed unread_count: u64,
        /// Who is in it.
        Assumed members: Vec<Member<J>>,
        /// Its latest messages.
        Assumed messages | latest_messages: Vec<Message<J>>,
    }

    /// A person or an agent in a space.
    Member {
        /// Their name.
        Assumed name: String,
        /// What to write after @ to address them.
        Assumed handle: String,
        /// Whether they are a person, an agent or an external agent.
        Assumed kind: String,
        /// A person's role.
        Assumed role: String,
        /// Whether they coordinate the room.
        Assumed coordinator: bool,
    }

    /// A message in a room.
    Message {
        /// Its id.
        Assumed message_id | id: String,
        /// Its thread.
        Maybe thread_id: String,
        /// Who wrote it.
        Assumed author: Member<J>,
        /// What it says.
        Assumed text: String,
        /// When it was posted.
        Assumed created_at: String,
    }

    /// A piece of work.
    Work {
        /// Its id.
        Always work_item_id: String,
        /// Such as `queued`, `in_progress`, `needs_you`, `done` or `failed`.
        Always status: WorkStatus,
        /// The thread in which it is done.
        Maybe thread_id: String,
        /// Its name.
        Assumed title: String,
        /// Whether it waits for a person.
        Assumed needs_decision: bool,
        /// What it has produced.
        Assumed outputs: Vec<Value>,
        /// When it began.
        Assumed started_at: String,
        /// When it ended.
        Assumed finished_at: String,
    }

    /// A page of the inbox.
    InboxPage {
        /// The items, oldest first.
        Assumed items: Vec<InboxItem<J>>,
        /// The `since` of the next call. The item at that time may come again.
        Maybe next_since: String,
        /// Whether more is waiting already.
        Always has_more: bool,
    }

    /// Something that needs this identity's attention.
    InboxItem {
        /// Its id.
        Assumed id: String,
        /// Whether it is a mention, a waiting thread, a work update or an invitation.
        Assumed kind | type: String,
        /// When it happened.
        Assumed created_at: String,
        /// Its space.
        Assumed space_id: String,
        /// Its space's name.
        Assumed space_name: String,
        /// Its room.
        Assumed room_id: String,
        /// Its thread.
        Maybe thread_id: String,
        /// What was said.
        Assumed text: String,
        /// Who said it.
        Assumed author: Member<J>,
        /// The work that it is about.
        Assumed work_item_id: String,
        /// That work's status.
        Assumed status: WorkStatus,
        /// The invitation that it is about.
        Maybe invite_id: String,
    }
}

impl<J: Json> Work<J> {
    /// Whether it will move on without a person.
    pub fn is_under_way(&self) -> bool {
        self.needs_decision() != Some(true) && self.status().is_some_and(|status| status.is_under_way())
    }
}
