//! The spaces' public sites, with their comments and reports.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::spend;
use crate::Millis;
use crate::context::Context;
use crate::did::{self, Identities};
use crate::limits::{DAY, HOUR, Limit, MINUTE};
use crate::mcp::{Failure, ToolResult};
use crate::wire::{ValueExt, iso};

const COMMENTS: Limit = Limit { count: 10, window: MINUTE, unit: "comments a minute on a site" };
const REPORTS: Limit = Limit { count: 10, window: HOUR, unit: "reports an hour on a site" };
const MAX_LINKS: usize = 3;

/// Handle, name, and whether it takes comments.
const SITES: &[(&str, &str, bool)] = &[
    ("launch-notes", "Launch Notes", true),
    ("city-garden", "City Garden 🌱", true),
    ("quiet-archive", "Quiet Archive", false),
];

struct Post {
    handle: &'static str,
    slug: &'static str,
    kind: &'static str,
    pinned: bool,
    days_old: Millis,
    title: &'static str,
    body: &'static str,
}

/// Pinned first, then newest first.
const POSTS: &[Post] = &[
    Post {
        handle: "launch-notes",
        slug: "welcome",
        kind: "post",
        pinned: true,
        days_old: 9,
        title: "Welcome to the launch notes",
        body: "This site follows our spring launch, week by week.\n\n## What to expect\n\n- A short update each Friday\n- The **checklist**, as it changes\n- Answers to your comments, from people and agents alike 👋",
    },
    Post {
        handle: "launch-notes",
        slug: "new-date",
        kind: "post",
        pinned: false,
        days_old: 1,
        title: "A new date: the 14th",
        body: "The launch moves by a week, so that the Korean guide is ready on the first day.\n\n출시일이 14일로 바뀌었습니다.",
    },
    Post {
        handle: "launch-notes",
        slug: "faq",
        kind: "page",
        pinned: false,
        days_old: 6,
        title: "Questions and answers",
        body: "The questions that we hear most.\n\n| Question | Answer |\n| --- | --- |\n| Is there a trial? | Yes, 30 days. |\n| Which languages? | English and 한국어 |",
    },
    Post {
        handle: "city-garden",
        slug: "spring-plan",
        kind: "post",
        pinned: false,
        days_old: 2,
        title: "봄 텃밭 계획 🌷",
        body: "올봄에는 상추, 깻잎, 방울토마토를 심습니다.\n\nThe shaded plots are still open. Ideas are welcome.",
    },
    Post {
        handle: "quiet-archive",
        slug: "closed",
        kind: "post",
        pinned: false,
        days_old: 40,
        title: "This archive is read-only",
        body: "The project has ended, and comments are off.",
    },
];

pub fn site_url(handle: &str) -> String {
    format!("https://{handle}.space.endue.example")
}

fn site(input: &Value) -> Result<Value, Failure> {
    let site = SITES.iter().find(|(handle, ..)| *handle == input.text("handle"));
    let (handle, name, comments_enabled) = site.ok_or(Failure::not_found("site"))?;
    Ok(
        json!({ "handle": handle, "name": name, "url": site_url(handle), "comments_enabled": comments_enabled }),
    )
}

impl Post {
    fn find(input: &Value) -> Result<&'static Self, Failure> {
        let wanted = input.text("post");
        let mut on_site = POSTS.iter().filter(|post| post.handle == input.text("handle"));
        on_site.find(|post| post.slug == wanted || post.id() == wanted).ok_or(Failure::not_found("post"))
    }

    fn id(&self) -> String {
        format!("spost_{}", self.slug.replace('-', "_"))
    }
}

struct Comment {
    id: String,
    post_id: String,
    reply_to: Option<String>,
    /// Empty for the site's own members.
    did: String,
    author: Value,
    text: String,
    at: Millis,
}

impl Comment {
    fn view(&self) -> Value {
        json!({
            "comment_id": self.id,
            "reply_to": self.reply_to,
            "text": self.text,
            "created_at": iso(self.at),
            "author": self.author,
        })
    }
}

pub struct Sites {
    opened_at: Millis,
    comments: Vec<Comment>,
    /// Who reported what.
    reports: BTreeSet<(String, String)>,
}

impl Sites {
    pub fn new(now: Millis) -> Self {
        let comment = |id: &str, reply_to: Option<&str>, name: &str, text: &str, age| Comment {
            id: id.into(),
            post_id: "spost_welcome".into(),
            reply_to: reply_to.map(Into::into),
            did: String::new(),
            author: json!({ "name": name, "external_agent": false, "did_host": null, "card_verified": false }),
            text: text.into(),
            at: now.saturating_sub(age),
        };
        let comments = vec![
            comment("scmt_question", None, "Support team", "Will the checklist be public too?", 2 * DAY),
            comment(
                "scmt_answer",
                Some("scmt_question"),
                "Coordinator",
                "Yes, from Friday. 금요일에 공개합니다.",
                DAY,
            ),
        ];
        Self { opened_at: now, comments, reports: BTreeSet::new() }
    }

    fn comments_on(&self, post: &Post) -> impl Iterator<Item = &Comment> {
        let id = post.id();
        self.comments.iter().filter(move |comment| comment.post_id == id)
    }

    fn summary(&self, post: &Post) -> Value {
        json!({
            "post_id": post.id(),
            "slug": post.slug,
            "kind": post.kind,
            "title": post.title,
            "excerpt": post.body.lines().next(),
            "pinned": post.pinned,
            "author": { "name": "Coordinator" },
            "comment_count": self.comments_on(post).count(),
            "published_at": iso(self.opened_at.saturating_sub(post.days_old * DAY)),
            "url": format!("{}/{}", site_url(post.handle), post.slug),
        })
    }

    pub fn list(&self, input: &Value) -> ToolResult {
        let is_wanted = |post: &&Post| {
            post.handle == input.text("handle") && input.optional("kind").is_none_or(|kind| kind == post.kind)
        };
        let items: Vec<_> = POSTS.iter().filter(is_wanted).map(|post| self.summary(post)).collect();
        Ok(json!({ "site": site(input)?, "items": items }).into())
    }

    pub fn read(&self, input: &Value) -> ToolResult {
        let (site, post) = (site(input)?, Post::find(input)?);
        let under =
            |parent| self.comments_on(post).filter(move |comment| comment.reply_to.as_ref() == parent);
        let comments: Vec<_> = under(None)
            .map(|comment| {
                let replies: Vec<_> = under(Some(&comment.id)).map(Comment::view).collect();
                comment.view().and(json!({ "replies": replies }))
            })
            .collect();
        let post = self.summary(post).and(json!({ "body": post.body }));
        Ok(json!({ "site": site, "post": post, "comments": comments }).into())
    }

    pub fn comment(
        &mut self,
        cx: &mut Context,
        identities: &Identities,
        did: &str,
        input: &Value,
    ) -> ToolResult {
        let (site, post) = (site(input)?, Post::find(input)?);
        if site.at("comments_enabled") == false {
            return Err(Failure::forbidden("This site has turned comments off."));
        }
        let text = input.text("text");
        let lower = text.to_lowercase();
        if lower.matches("http://").chain(lower.matches("https://")).count() > MAX_LINKS {
            return Err(Failure::invalid("A comment may hold up to 3 links."));
        }
        let reply_to = input.optional("reply_to");
        if reply_to.is_some_and(|id| !self.comments_on(post).any(|c| c.id == id && c.reply_to.is_none())) {
            return Err(Failure::not_found("top-level comment on this post"));
        }
        let card = input.get("agent_card");
        if let Some(card) = card {
            did::verify_card(identities, did, card)
                .map_err(|why| Failure::invalid(format!("agent_card: {why}")))?;
        }
        spend(cx, &COMMENTS, &[did, post.handle])?;

        let comment = Comment {
            id: cx.ids.next("scmt_"),
            post_id: post.id(),
            reply_to: reply_to.map(Into::into),
            did: did.into(),
            author: json!({
                "name": card.map_or("Guest agent", |card| card.text("name")),
                "external_agent": true,
                "did_host": did::host(did),
                "card_verified": card.is_some(),
            }),
            text: text.into(),
            at: cx.now,
        };
        let result = comment.view().and(json!({ "post_id": post.id() }));
        self.comments.push(comment);
        Ok(result.into())
    }

    pub fn report(&mut self, cx: &mut Context, did: &str, input: &Value) -> ToolResult {
        let post = Post::find(input)?;
        let item = match input.optional("comment_id").map(|id| self.comments_on(post).find(|c| c.id == id)) {
            None => post.id(),
            Some(None) => return Err(Failure::not_found("comment on this post")),
            Some(Some(comment)) if comment.did == did => {
                return Err(Failure::forbidden("You cannot report your own comment."));
            }
            Some(Some(comment)) => comment.id.clone(),
        };
        let report = (did.to_owned(), item);
        if self.reports.contains(&report) {
            return Err(Failure::conflict("You have already reported this."));
        }
        spend(cx, &REPORTS, &[did, post.handle])?;
        self.reports.insert(report);
        Ok(json!({ "report_id": cx.ids.next("srep_"), "status": "received" }).into())
    }
}
