//! Reading the `mcpServers` JSON that other MCP clients keep.

use serde_json::Value;

use super::saved::{Connection, Secrets, Service, parse_headers, split_address};

const MAX_BYTES: usize = 1_000_000;
const MAX_SERVERS: usize = 100;

/// A server's name, and either its connection or why it has none.
pub type Imported = (String, Result<(Connection, Secrets), String>);

pub fn parse(pasted: &str) -> Result<Vec<Imported>, String> {
    if pasted.len() > MAX_BYTES {
        return Err("This is over 1 MB. Paste only the mcpServers part.".into());
    }
    let json = pasted.trim_start_matches('\u{feff}').trim();
    let json = json.trim_start_matches("```json").trim_matches('`').trim();
    // People often copy the member without the braces around it.
    let json =
        if json.starts_with('"') { format!("{{{}}}", json.trim_end_matches(',')) } else { json.into() };
    let document: Value = serde_json::from_str(&json).map_err(|error| {
        format!(
            "This is not valid JSON: {error}. Comments, trailing commas and curly quotes are not allowed."
        )
    })?;
    let servers = ["/mcpServers", "/servers", "/mcp/servers"]
        .iter()
        .find_map(|path| document.pointer(path))
        .unwrap_or(&document);
    let servers =
        servers.as_object().filter(|servers| !servers.is_empty() && servers.values().all(Value::is_object));
    let servers = servers
        .ok_or(r#"No servers were found. The form is {"mcpServers": {"name": {"url": "https://…"}}}."#)?;
    if servers.len() > MAX_SERVERS {
        return Err(format!("This holds {} servers, and the limit is {MAX_SERVERS}.", servers.len()));
    }
    Ok(servers.iter().map(|(name, server)| (name.clone(), connection(name, server))).collect())
}

fn connection(name: &str, server: &Value) -> Result<(Connection, Secrets), String> {
    let text = |key: &str| server.get(key).and_then(Value::as_str);
    if text("type").or(text("transport")).is_some_and(|kind| kind.trim().eq_ignore_ascii_case("sse")) {
        return Err("It uses the SSE transport of 2024. Most such servers also have an /mcp address.".into());
    }
    // `mcp-remote` is a local bridge to an address that can be reached without it.
    let arguments: Vec<_> = server
        .get("args")
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .collect();
    let bridged = arguments
        .iter()
        .skip_while(|argument| !argument.starts_with("mcp-remote"))
        .find(|argument| argument.contains("://"));
    let address = text("url").or(text("serverUrl")).or(text("httpUrl")).or(bridged.copied());
    let (url, query) = split_address(address.ok_or(match text("command") {
        Some(_) => "It is a local command, which a browser cannot start.",
        None => "It has no url.",
    })?)?;

    let flagged = arguments.iter().zip(arguments.iter().skip(1)).filter(|(flag, _)| **flag == "--header");
    let mut headers = parse_headers(&flagged.map(|(_, header)| *header).collect::<Vec<_>>().join("\n"))?;
    let listed = server
        .get("headers")
        .and_then(Value::as_object)
        .into_iter()
        .flatten()
        .filter(|(_, value)| !value.is_null());
    headers.extend(listed.map(|(name, value)| {
        (name.trim().into(), value.as_str().map_or_else(|| value.to_string(), |value| value.trim().into()))
    }));
    if url.contains("${") || query.contains("${") || headers.iter().any(|(_, value)| value.contains("${")) {
        return Err(
            "It refers to a variable, ${…}, which a browser cannot read. Put the value in its place.".into(),
        );
    }
    let secrets = Secrets { headers, query, ..Default::default() };
    Ok((
        Connection { url, has_secrets: !secrets.is_empty(), ..Connection::new(name.trim(), Service::Other) },
        secrets,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn only(json: &str) -> Result<(Connection, Secrets), String> {
        let mut servers = parse(json).unwrap();
        assert_eq!(servers.len(), 1);
        servers.remove(0).1
    }

    #[test]
    fn the_forms_that_clients_write_give_the_same_connection() {
        let server = r#"{"url": " https://a.test/mcp ", "headers": {"X-Key": "k 1"}}"#;
        for json in [
            format!(r#"{{"mcpServers": {{"a": {server}}}}}"#),
            format!("\u{feff}{{\r\n\"servers\": {{\"a\": {server}}}, \"inputs\": []}}\r\n"),
            format!(r#""a": {server},"#),
            format!("```json\n{{\"a\": {server}}}\n```"),
            r#"{"a": {"command": "npx", "args": ["mcp-remote@1", "https://a.test/mcp", "--header", "X-Key: k 1"]}}"#.into(),
        ] {
            let (connection, secrets) = only(&json).unwrap();
            assert_eq!((connection.name.as_str(), connection.url.as_str()), ("a", "https://a.test/mcp"), "{json}");
            assert_eq!(secrets.headers, [("X-Key".into(), "k 1".into())]);
        }
    }

    #[test]
    fn a_server_that_cannot_work_here_says_why() {
        for (server, why) in [
            (r#"{"command": "node", "args": ["https://a.test"]}"#, "local command"),
            (r#"{"type": "sse", "url": "https://a.test/sse"}"#, "SSE"),
            (r#"{"url": "https://a.test", "headers": {"A": "${TOKEN}"}}"#, "variable"),
        ] {
            assert!(only(&format!(r#"{{"a": {server}}}"#)).unwrap_err().contains(why), "{server}");
        }
    }

    #[test]
    fn broken_json_is_placed_by_its_line() {
        assert!(parse("{\n\"a\": {},\n}").unwrap_err().contains("line 3"));
        assert!(parse("[]").unwrap_err().starts_with("No servers"));
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_damaged_import_never_quotes_its_secret(cut in 0..90_usize, junk in "\\PC{0,3}") {
            let whole = r#"{"mcpServers":{"a":{"url":"https://a.example/mcp","headers":{"Authorization":"Bearer PLANTED"}}}}"#;
            let (before, after) = whole.split_at(cut);
            let refusals: Vec<String> = match parse(&format!("{before}{junk}{}", after.split_at(1).1)) {
                Ok(servers) => servers.into_iter().filter_map(|(_, outcome)| outcome.err()).collect(),
                Err(refusal) => vec![refusal],
            };
            assert!(refusals.iter().all(|refusal| !refusal.is_empty() && !refusal.contains("PLANTED")));
        }
    }
}
