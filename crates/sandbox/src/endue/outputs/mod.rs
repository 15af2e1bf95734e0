//! The account's library of saved files.

mod samples;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::slicing;
use crate::Millis;
use crate::context::Context;
use crate::mcp::{Failure, ToolOutput, ToolResult};
use crate::wire::{ValueExt, has_words, iso};

const MAX_BYTES: usize = 900 * 1024;

enum Content {
    Text(String),
    Image(&'static [u8]),
    /// A file that `read_output` only describes, with its size.
    Opaque(usize),
}

struct File {
    id: String,
    path: String,
    content_type: String,
    description: Option<String>,
    agent_id: Option<&'static str>,
    updated_at: Millis,
    content: Content,
}

impl File {
    fn details(&self) -> Value {
        let size = match &self.content {
            Content::Text(text) => text.len(),
            Content::Image(bytes) => bytes.len(),
            Content::Opaque(size) => *size,
        };
        json!({ "output_id": self.id, "path": self.path, "content_type": self.content_type, "size_bytes": size })
    }

    fn with_link(&self) -> Value {
        self.details().and(json!({ "url": format!("https://endue.example/outputs/{}", self.id) }))
    }

    fn matches(&self, filter: &Value) -> bool {
        let name = self.path.rsplit('/').next().unwrap_or_default();
        let is_described =
            |query| has_words(&format!("{name} {}", self.description.as_deref().unwrap_or("")), query);
        self.path.starts_with(filter.text("path"))
            && filter.optional("agent_id").is_none_or(|agent| self.agent_id == Some(agent))
            && filter.optional("query").is_none_or(is_described)
    }
}

pub struct Outputs {
    /// Least recently updated first.
    files: Vec<File>,
    has_bulk: bool,
}

impl Outputs {
    pub fn new(now: Millis) -> Self {
        Self { files: samples::everyday(now), has_bulk: false }
    }

    /// Adds the bulk files the first time that the options ask for them.
    pub fn stocked(&mut self, cx: &Context) -> &mut Self {
        if cx.options.bulk && !self.has_bulk {
            self.has_bulk = true;
            self.files.extend(samples::bulk(cx.now));
            self.files.sort_by_key(|file| file.updated_at);
        }
        self
    }

    pub fn list(&self, input: &Value) -> Value {
        let (page, limit) = (input.count("page", 1), input.count("limit", 20));
        let matching: Vec<_> = self.files.iter().rev().filter(|file| file.matches(input)).collect();
        let shown = matching.iter().skip((page - 1).saturating_mul(limit)).take(limit);
        let items: Vec<_> = shown
            .map(|file| {
                let updated_at = iso(file.updated_at);
                let more = json!({ "updated_at": updated_at, "description": file.description, "agent_id": file.agent_id });
                file.details().and(more)
            })
            .collect();
        json!({ "items": items, "total": matching.len(), "page": page, "limit": limit })
    }

    pub fn read(&self, cx: &Context, input: &Value) -> ToolResult {
        let file = self.files.iter().find(|file| file.id == input.text("output_id"));
        let file = file.ok_or(Failure::not_found("output"))?;
        let details = file.with_link();
        Ok(match &file.content {
            Content::Text(text) => {
                let (text, next) = slicing::piece(text, input.count("offset", 0), cx.options.offset_unit)
                    .ok_or(Failure::invalid("offset is not a position in this file."))?;
                let more = next.map_or(Value::Null, |next| json!({ "next_offset": next }));
                ToolOutput { has_escapes: true, ..details.and(json!({ "text": text })).and(more).into() }
            }
            Content::Image(bytes) => {
                let image = json!({ "type": "image", "mimeType": file.content_type, "data": BASE64_STANDARD.encode(bytes) });
                ToolOutput { attachment: Some(image), ..details.into() }
            }
            Content::Opaque(_) => details.into(),
        })
    }

    pub fn save(&mut self, cx: &mut Context, input: &Value) -> ToolResult {
        let (path, text) = (input.text("path"), input.text("content"));
        let is_plain = |segment| !["", ".", ".."].contains(&segment);
        if !path.strip_prefix('/').is_some_and(|rest| rest.split('/').all(is_plain)) {
            return Err(Failure::invalid("path must start with / and end with a file name."));
        }
        if text.len() > MAX_BYTES {
            return Err(Failure::Tool("413 too_large: content is over 900 KB.".into()));
        }
        let existing = self.files.iter().position(|file| file.path == path);
        if existing.is_some() && input.at("overwrite") != true {
            return Err(Failure::conflict(
                "A file already exists at this path. Set overwrite to replace it.",
            ));
        }

        let old = existing.map(|index| self.files.remove(index));
        let file = File {
            id: old.as_ref().map_or_else(|| cx.ids.next("out_"), |old| old.id.clone()),
            path: path.into(),
            content_type: input.optional("content_type").unwrap_or(content_type_of(path)).into(),
            agent_id: old.as_ref().and_then(|old| old.agent_id),
            description: input
                .optional("description")
                .map(Into::into)
                .or(old.and_then(|old| old.description)),
            updated_at: cx.now,
            content: Content::Text(text.into()),
        };
        let saved = file.with_link().and(json!({ "created": existing.is_none() }));
        self.files.push(file);
        Ok(saved.into())
    }
}

fn content_type_of(path: &str) -> &'static str {
    match path.rsplit('.').next().unwrap_or_default() {
        "md" => "text/markdown",
        "csv" => "text/csv",
        "tsv" => "text/tab-separated-values",
        "json" => "application/json",
        "html" => "text/html",
        "svg" => "image/svg+xml",
        "py" => "text/x-python",
        _ => "text/plain",
    }
}
