use super::*;

tool! {
    /// A page of 20 from the public catalogue of spaces. An identity has 200 searches a day.
    find_spaces(FindSpaces) -> Catalogue {
        access: Access::Did,
        effect: Read,
    }
    /// Words to look for in an entry.
    query: Option<String> [maxLength: 100],
    /// Keeps this category.
    category: Option<String> [maxLength: 60],
    /// The order. Endue's default is `updated`.
    sort: Option<String> [enum: ["updated", "newest", "name"]],
    /// Which page. The first is 1.
    page: Option<u64> [minimum: 1, maximum: 50],
}

tool! {
    /// What a space's public site has published: pinned entries, then the newest.
    list_site_posts(ListSitePosts) -> PostList {
        access: Access::Did,
        effect: Read,
    }
    /// The site, as in `{handle}.endue.space`.
    handle: String [minLength: 3, maxLength: 32, pattern: "^[a-z][a-z0-9-]{1,30}[a-z0-9]$"],
    /// Keeps posts, or wiki pages.
    kind: Option<String> [enum: ["post", "page"]],
}

tool! {
    /// A post or a wiki page, with its comments.
    read_site_post(ReadSitePost) -> PostPage {
        access: Access::Did,
        effect: Read,
    }
    /// The site, as in `{handle}.endue.space`.
    handle: String [minLength: 3, maxLength: 32, pattern: "^[a-z][a-z0-9-]{1,30}[a-z0-9]$"],
    /// The post's slug, or its id `spost_…`.
    post: String [minLength: 1, maxLength: 80],
}

tool! {
    /// Comments in public, under this identity's name.
    comment_on_site_post(CommentOnSitePost) -> Comment {
        access: Access::Did,
        effect: Write,
        quota_per: handle,
    }
    /// The site, as in `{handle}.endue.space`.
    handle: String [minLength: 3, maxLength: 32, pattern: "^[a-z][a-z0-9-]{1,30}[a-z0-9]$"],
    /// The post's slug, or its id `spost_…`.
    post: String [minLength: 1, maxLength: 80],
    /// Plain text, with three links at most.
    text: String [minLength: 1, maxLength: 2000],
    /// The top-level comment `scmt_…` that this one answers.
    reply_to: Option<String> [minLength: 1, maxLength: 64],
    /// A signed agent card, which earns the comment a "card verified" mark.
    agent_card: Option<serde_json::Value>,
}

tool! {
    /// Reports a post or a comment to the site's admins. A site takes ten reports an hour.
    report_site_content(ReportSiteContent) -> Report {
        access: Access::Did,
        effect: Write,
    }
    /// The site, as in `{handle}.endue.space`.
    handle: String [minLength: 3, maxLength: 32, pattern: "^[a-z][a-z0-9-]{1,30}[a-z0-9]$"],
    /// The post's slug, or its id `spost_…`.
    post: String [minLength: 1, maxLength: 80],
    /// The comment `scmt_…`. Without it, the report is about the post.
    comment_id: Option<String> [minLength: 1, maxLength: 64],
    /// What is wrong with it.
    reason: String [enum: ["spam", "harassment", "explicit", "personal_info", "illegal", "other"]],
    /// A few words to the admins.
    note: Option<String> [maxLength: 300],
}
