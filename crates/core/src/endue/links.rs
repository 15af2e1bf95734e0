//! Addresses on Endue's own web sites.

/// The most links that Endue takes in a comment.
pub const MAX_COMMENT_LINKS: usize = 3;

/// An agent's settings, where its owner turns MCP on.
pub fn studio(agent_id: &str) -> String {
    format!("https://endue.ai/agent/{}/studio", segment(agent_id))
}

/// An agent's conversations, where its owner gives approvals.
pub fn agent(agent_id: &str) -> String {
    format!("https://endue.ai/agent/{}", segment(agent_id))
}

/// A space.
pub fn space(space_id: &str) -> String {
    format!("https://endue.ai/spaces/{}", segment(space_id))
}

/// A Live agent's page.
pub fn live(slug: &str) -> String {
    format!("https://endue.live/@{}", segment(slug))
}

/// A space's public site, if `handle` can be one.
pub fn site(handle: &str) -> Option<String> {
    is_handle(handle).then(|| format!("https://{handle}.endue.space"))
}

/// The site's handle, and the post if one is named, in a handle or an address as people paste it.
pub fn parse_site(pasted: &str) -> Option<(String, Option<String>)> {
    let address = pasted.trim().split(['?', '#']).next()?;
    let address = address.split_once("://").map_or(address, |(_, rest)| rest);
    let (host, path) = address.split_once('/').unwrap_or((address, ""));
    let host = host.trim_start_matches('@').to_ascii_lowercase();
    let handle = host.strip_suffix(".endue.space").unwrap_or(&host);
    let post = path.rsplit('/').find(|segment| !segment.is_empty());
    let post = post.map(|post| percent_encoding::percent_decode_str(post).decode_utf8_lossy().into_owned());
    is_handle(handle).then(|| (handle.into(), post))
}

/// How many http and https links a comment has.
pub fn count_links(text: &str) -> usize {
    let text = text.to_ascii_lowercase();
    text.matches("http://").count() + text.matches("https://").count()
}

fn is_handle(text: &str) -> bool {
    (3..=32).contains(&text.len())
        && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

fn segment(text: &str) -> String {
    const RESERVED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'_').remove(b'-');
    percent_encoding::utf8_percent_encode(text, RESERVED).to_string()
}
