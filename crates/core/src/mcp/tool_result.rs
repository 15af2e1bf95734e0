use crate::http::{explanation, quote};
use crate::json::{Kind, ToJson};
use crate::{Issue, Json, Result, error};

/// What a tool returned.
#[derive(Clone, Debug, PartialEq)]
pub struct ToolResult<J> {
    /// `structuredContent`, or else the text parsed as JSON where it is JSON.
    pub data: Option<J>,
    /// The text blocks, joined by newlines, as a string.
    pub text: J,
    /// Every content block, of known types or not.
    pub content: J,
    /// How `data` differs from the tool's `outputSchema`.
    pub issues: Vec<Issue>,
    /// Whether the server cut the result short.
    pub truncated: bool,
    /// The server's advice on getting the rest.
    pub hint: Option<String>,
    /// The result as it arrived.
    pub raw: J,
}

impl<J: Json> ToolResult<J> {
    pub(super) fn read(tool: &J, raw: J) -> Result<Self> {
        let content =
            raw.field("content").filter(|content| content.kind() == Kind::Array).unwrap_or_else(J::array);
        let mut texts = J::array();
        for block in content.items().filter(|block| block.text("type").as_deref() == Some("text")) {
            texts.push(block.field("text").unwrap_or_else(|| J::string("")));
        }
        let text = texts.join("\n");
        let data = raw.field("structuredContent").or_else(|| text.parse());
        if raw.flag("isError") == Some(true) {
            let said = data.as_ref().and_then(explanation).or(text.to_text().filter(|text| !text.is_empty()));
            let said = said.or(data.map(|data| data.to_json_text())).unwrap_or("it gave no reason".into());
            // The tool has said how it went, so this outcome is known unless a service knows better.
            let error = error!(Tool, "{} failed: {}", tool.to_plain_text(), quote(&said));
            return Err(error.with_result(&raw).may_have_run());
        }
        Ok(Self { data, text, content, issues: Vec::new(), truncated: false, hint: None, raw })
    }

    /// The result as it arrived, with `data`, `text` and the other fields beside its own.
    pub fn into_json(self) -> J {
        self.raw
            .with_some("data", self.data)
            .with("text", self.text)
            .with("content", self.content)
            .with_some("issues", self.issues.to_json())
            .with_some("truncated", self.truncated.then(|| J::boolean(true)))
            .with_some("hint", self.hint.to_json())
    }
}
