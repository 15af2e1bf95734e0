//! A call as code or as curl. Secrets become environment variables.

use endue_core::mcp::TracedRequest;
use endue_core::{Json as _, MASK};

use crate::platform::Json;
use crate::state::calls::{Request, Section};
use crate::state::connections::{Server, Service};
use crate::ui::text;

/// The environment variable that stands for a header's value.
fn variable(header: &str) -> String {
    let name: String = header
        .chars()
        .map(|letter| if letter.is_ascii_alphanumeric() { letter.to_ascii_uppercase() } else { '_' })
        .collect();
    format!("MCP_{name}")
}

fn quoted(text: &str) -> String {
    Json::string(text).to_json_text()
}

/// JavaScript that makes the call with the npm package.
pub fn code(server: Server, request: &Request) -> String {
    let Some(connection) = server.connection() else { return String::new() };
    let (secrets, mut options) = (server.secrets(), Vec::new());
    let url =
        server.shareable_address().map_or_else(|| "process.env.MCP_URL".into(), |address| quoted(&address));
    if !secrets.key.is_empty() || connection.oauth.is_some() || connection.service == Service::Endue {
        options.push("auth: { apiKey: process.env.MCP_TOKEN }".to_owned());
    }
    if !secrets.headers.is_empty() {
        let headers: Vec<_> = secrets
            .headers
            .iter()
            .map(|(name, _)| format!("{}: process.env.{}", quoted(name), variable(name)))
            .collect();
        options.push(format!("headers: {{ {} }}", headers.join(", ")));
    }
    options.extend(
        text::non_blank(&connection.revision).map(|revision| format!("protocol: {}", quoted(&revision))),
    );
    options.extend(
        text::non_blank(&connection.company).map(|company| format!("organizationId: {}", quoted(&company))),
    );
    let options = options.join(", ");
    let (import, connect) = match connection.service {
        Service::Exayard => ("Exayard", format!("Exayard.connect({{ url: {url}, {options} }})")),
        _ if options.is_empty() => ("connect", format!("connect({url})")),
        _ => ("connect", format!("connect({url}, {{ {options} }})")),
    };
    let masker = server.masker();
    let (name, arguments) = (quoted(&masker.text(&request.name)), request.masked(&masker).arguments);
    let call = with_big_integers(&match request.section {
        Section::Tools => format!("call({name}, {arguments})"),
        Section::Prompts => format!("prompt({name}, {arguments})"),
        Section::Resources => format!("readResource({})", quoted(&masker.text(&request.uri()))),
    });
    format!(
        "import {{ {import} }} from \"endue-client\";\n\n\
         const mcp = await {connect};\n\
         console.log(await mcp.{call});\nawait mcp.close();\n"
    )
}

/// JavaScript would round an integer past 2^53 unless it is written as a `bigint`.
fn with_big_integers(pretty_json: &str) -> String {
    let line = |line: &str| {
        let (value, comma) = line.strip_suffix(',').map_or((line, ""), |value| (value, ","));
        let digits = value.rsplit(' ').next().unwrap_or_default().trim_start_matches('-');
        let is_big = digits.len() >= 16 && digits.bytes().all(|digit| digit.is_ascii_digit());
        format!("{value}{}{comma}", if is_big { "n" } else { "" })
    };
    pretty_json.lines().map(line).collect::<Vec<_>>().join("\n")
}

/// The traced request that last carried this call.
pub fn sent_for(server: Server, request: &Request) -> Option<TracedRequest<Json>> {
    let (method, key, name) = match request.section {
        Section::Tools => ("tools/call", "name", request.name.clone()),
        Section::Prompts => ("prompts/get", "name", request.name.clone()),
        Section::Resources => ("resources/read", "uri", request.uri()),
    };
    let carries_it = |message: &Json| {
        message.text("method").as_deref() == Some(method)
            && message.field("params").and_then(|params| params.text(key)).as_ref() == Some(&name)
    };
    let entries = server.traffic.entries();
    let mut requests = entries.iter().filter_map(|entry| Some(&entry.exchange()?.request));
    requests.find(|sent| sent.message.as_ref().is_some_and(carries_it)).cloned()
}

fn shell_word(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// A shell script that repeats a traced request, in a session of its own if the server keeps sessions.
pub fn curl(server: Server, sent: &TracedRequest<Json>) -> String {
    let (secrets, masker) = (server.secrets(), server.masker());
    let url =
        server.shareable_address().map_or_else(|| "\"$MCP_URL\"".into(), |address| shell_word(&address));
    let command = |request: &TracedRequest<Json>, flags: &str, body: Option<Json>| {
        let mut words = vec![format!("curl {flags} -X {} {url}", request.method)];
        let headers = &request.headers;
        for key in headers.keys().items() {
            let (name, value) = (
                key.to_plain_text(),
                headers.entry(&key).map(|value| value.to_plain_text()).unwrap_or_default(),
            );
            let is_custom = secrets.headers.iter().any(|(custom, _)| custom.eq_ignore_ascii_case(&name));
            words.push(match name.as_str() {
                "authorization" if !is_custom => "-H \"authorization: Bearer $MCP_TOKEN\"".into(),
                _ if value == MASK => format!(
                    "-H {}\"${}\"",
                    shell_word(&format!("{name}: ")),
                    variable(name.trim_start_matches("mcp-"))
                ),
                _ => format!("-H {}", shell_word(&format!("{name}: {value}"))),
            });
        }
        words.extend(
            body.map(|body| format!("--data-raw {}", shell_word(&masker.json(&body).to_json_text()))),
        );
        words.join(" \\\n  ")
    };
    let mut script = Vec::new();
    if let Some(initialize) =
        server.traffic.initialize().filter(|_| sent.headers.field("mcp-session-id").is_some())
    {
        let opening = command(&initialize, "-sS -o /dev/null -D -", initialize.message.clone());
        script.push(format!(
            "MCP_SESSION_ID=$({opening} |\n  tr -d '\\r' | \
            awk 'tolower($1) == \"mcp-session-id:\" {{ print $2 }}')"
        ));
        script.push(command(
            sent,
            "-sS",
            Some(Json::object().with_text("jsonrpc", "2.0").with_text("method", "notifications/initialized")),
        ));
    }
    script.push(command(sent, "-sS", sent.message.clone()));
    script.join("\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_cannot_end_a_shell_word() {
        assert_eq!(shell_word("a'; $(b)"), r"'a'\''; $(b)'");
    }

    #[test]
    fn only_long_integers_become_bigints() {
        let json = "{\n  \"a\": 9007199254740993,\n  \"b\": \"x 9007199254740993\",\n  \"c\": 12\n}";
        assert_eq!(with_big_integers(json), json.replacen("993,", "993n,", 1));
    }
}
