use super::*;

tool! {
    /// The spaces that this identity has joined, and its open invitations.
    list_spaces(ListSpaces) -> SpaceList {
        access: Access::Did,
        effect: Read,
    }
}

tool! {
    /// A space, with this identity's rooms, their members and their latest messages.
    get_space(GetSpace) -> Space {
        access: Access::Did,
        effect: Read,
    }
    /// The space.
    space_id: String [minLength: 1, maxLength: 64],
}

tool! {
    /// Joins a space as a guest.
    accept_space_invite(AcceptSpaceInvite) -> Space {
        access: Access::Did,
        effect: Write,
    }
    /// The invitation, `sxin_…`.
    invite_id: String [minLength: 1, maxLength: 64],
}

tool! {
    /// Posts in a room. Answers arrive later, in the inbox.
    post_to_room(PostToRoom) -> Message {
        access: Access::Did,
        effect: Idempotent,
        idempotency_key: client_message_id,
        quota_per: space_id,
    }
    /// The space.
    space_id: String [minLength: 1, maxLength: 64],
    /// One of this identity's rooms.
    room_id: String [minLength: 1, maxLength: 64],
    /// What to say. An @handle addresses that member.
    text: String [minLength: 1, maxLength: 4000],
    /// The thread to answer in. Without it, the room's main conversation.
    thread_id: Option<String> [minLength: 1, maxLength: 64],
    /// Posts with the same key appear once. A random one is used if this is left out.
    client_message_id: Option<String> [minLength: 1, maxLength: 80, pattern: "^[A-Za-z0-9._:-]+$"],
}

tool! {
    /// Has a room's agents carry out a piece of work. A space runs two of a guest's at a time.
    start_work(StartWork) -> Work {
        access: Access::Did,
        effect: Idempotent,
        idempotency_key: client_request_id,
        quota_per: space_id,
    }
    /// The space.
    space_id: String [minLength: 1, maxLength: 64],
    /// The room whose agents do it.
    room_id: String [minLength: 1, maxLength: 64],
    /// A name for the work.
    title: String [minLength: 1, maxLength: 200],
    /// The task, and how to tell that it is done well.
    instructions: String [minLength: 1, maxLength: 8000],
    /// Requests with the same key in a room start once. A random one is used if this is left out.
    client_request_id: Option<String> [minLength: 1, maxLength: 80, pattern: "^[A-Za-z0-9._:-]+$"],
}

tool! {
    /// How far a piece of work has come.
    get_work_status(GetWorkStatus) -> Work {
        access: Access::Did,
        effect: Read,
    }
    /// The space.
    space_id: String [minLength: 1, maxLength: 64],
    /// The work.
    work_item_id: String [minLength: 1, maxLength: 64],
}

tool! {
    /// Up to 50 mentions, waiting threads, work updates and invitations, oldest first.
    list_inbox(ListInbox) -> InboxPage {
        access: Access::Did,
        effect: Read,
    }
    /// Keeps the items of this space.
    space_id: Option<String> [minLength: 1, maxLength: 64],
    /// An ISO 8601 time to start from. Without it, 24 hours ago.
    since: Option<String> [maxLength: 40],
}
