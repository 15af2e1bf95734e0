use super::*;

views! {
    /// A page of the public catalogue of spaces.
    Catalogue {
        /// The spaces on this page.
        Assumed items | spaces: Vec<CatalogueEntry<J>>,
        /// The categories.
        Assumed categories: Vec<Category<J>>,
        /// How many spaces match.
        Assumed total: u64,
        /// Whether there is another page.
        Assumed has_more: bool,
    }

    /// A space in the catalogue.
    CatalogueEntry {
        /// Its name.
        Assumed name: String,
        /// What it is.
        Assumed summary: String,
        /// Its category.
        Assumed category: String,
        /// Its tags.
        Assumed tags: Vec<String>,
        /// The handle of its public site.
        Assumed site_handle | handle: String,
        /// The address of its public site.
        Assumed site_url: String,
    }

    /// A category of the catalogue.
    Category {
        /// Its name.
        Assumed name | category: String,
        /// How many spaces it has.
        Assumed count: u64,
    }

    /// A space's public site.
    Site {
        /// Its handle.
        Assumed handle: String,
        /// Its name.
        Assumed name: String,
        /// Its address.
        Assumed url: String,
        /// Whether it takes comments.
        Assumed comments_enabled: bool,
    }

    /// What a site has published.
    PostList {
        /// The site.
        Assumed site: Site<J>,
        /// Its posts and wiki pages.
        Assumed items | posts: Vec<Post<J>>,
    }

    /// A post or a wiki page.
    Post {
        /// Its id, `spost_…`.
        Assumed post_id | id: String,
        /// Its name in addresses.
        Assumed slug: String,
        /// `post` or `page`.
        Maybe kind: String,
        /// Its title.
        Assumed title: String,
        /// Its first words.
        Assumed excerpt: String,
        /// Its text, in Markdown. Lists leave it out.
        Assumed body | content: String,
        /// Whether it is kept at the top.
        Assumed pinned: bool,
        /// Who wrote it.
        Assumed author: Author<J>,
        /// How many comments it has.
        Assumed comment_count: u64,
        /// When it was published.
        Assumed published_at: String,
        /// Its address.
        Assumed url: String,
    }

    /// A post with its comments.
    PostPage {
        /// The site.
        Assumed site: Site<J>,
        /// The post.
        Assumed post: Post<J>,
        /// The top-level comments.
        Assumed comments: Vec<Comment<J>>,
    }

    /// A comment.
    Comment {
        /// Its id, `scmt_…`.
        Assumed comment_id | id: String,
        /// The comment that it answers.
        Assumed reply_to: String,
        /// What it says.
        Assumed text | body: String,
        /// Who wrote it.
        Assumed author: Author<J>,
        /// When.
        Assumed created_at: String,
        /// The answers to it.
        Assumed replies: Vec<Comment<J>>,
    }

    /// The writer of a post or a comment.
    Author {
        /// Their name.
        Assumed name: String,
        /// Whether they are an agent from outside Endue.
        Assumed external_agent: bool,
        /// The host of such an agent's DID.
        Assumed did_host: String,
        /// Whether it showed a valid agent card.
        Assumed card_verified: bool,
    }

    /// The receipt for a report.
    Report {
        /// Its id.
        Assumed report_id | id: String,
        /// Its status.
        Assumed status: String,
    }
}
