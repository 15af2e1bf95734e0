//! Forms made from JSON Schemas. Not set, null and empty are kept apart.

mod controls;
mod document;
mod shape;

use endue_core::{Json as _, LocalFuture};
use leptos::prelude::*;
use std::sync::Arc;

use crate::platform::Json;
use crate::platform::new_id;
use crate::ui::{self, Field, Tone};
pub use document::Document;
use shape::{Member, Shape};

/// A recursive schema has no end, and past these limits raw JSON is the better tool anyway.
const MAX_DEPTH: usize = 3;
const MAX_MEMBERS: usize = 100;

/// Suggests values, given a member's name and what has been typed of it.
pub type Completer = Arc<dyn Fn(String, String) -> LocalFuture<'static, Vec<String>> + Send + Sync>;

#[derive(Clone)]
pub struct Form {
    pub schema: Json,
    pub document: Document,
    pub complete: Option<Completer>,
}

impl Form {
    /// How the document differs from the schema, a sentence for each difference.
    pub fn issues(&self) -> Vec<String> {
        let issues =
            self.document.value.get_untracked().map(|value| endue_core::schema::check(&self.schema, &value));
        let sentence = |issue: endue_core::Issue| {
            format!("{} {}.", if issue.path.is_empty() { "The input" } else { &issue.path }, issue.message)
        };
        issues.into_iter().flatten().map(sentence).collect()
    }

    /// The controls, beside the raw JSON.
    pub fn view(&self) -> AnyView {
        let document = self.document;
        let is_broken = move || document.value.read().is_none();
        let error = ui::reactive(move || {
            document.syntax_error().map(|error| ui::notice(Tone::Warning, error, ())).into_any()
        });
        let has_members = self.schema.field("properties").is_some_and(|members| members.keys().count() > 0);
        let is_plain = self.schema.any_field(&["$ref", "oneOf", "anyOf", "allOf"]).is_none();
        let advice = match (has_members, is_plain) {
            (false, true) => Some("It names no arguments."),
            (_, false) => Some("Its schema has parts that a form cannot show. Use the JSON for those."),
            (true, true) => None,
        };
        view! {
            <div class="columns">
                <fieldset class="members" disabled=is_broken>
                    {self.members(&self.schema, &[])}
                    <p class="muted small" hidden=advice.is_none()>
                        {advice}
                    </p>
                </fieldset>
                <div class="stack json">
                    <Field label="JSON" value=document.text placeholder="{}" multiline=true />
                    {error}
                </div>
            </div>
        }
        .into_any()
    }

    fn members(&self, schema: &Json, path: &[String]) -> AnyView {
        let members = shape::members(&self.schema, schema);
        let rest = (members.len() > MAX_MEMBERS)
            .then(|| view! { <p class="muted small">"Use the JSON for the remaining arguments."</p> });
        (members.into_iter().take(MAX_MEMBERS).map(|member| self.member(member, path)).collect_view(), rest)
            .into_any()
    }

    fn member(&self, mut member: Member<Json>, parent: &[String]) -> AnyView {
        if member.shape == Shape::Group && parent.len() + 1 >= MAX_DEPTH {
            member.shape = Shape::Json;
        }
        let (id, path) = (new_id(), [parent, std::slice::from_ref(&member.name)].concat());
        let place = controls::Profile { document: self.document, path: StoredValue::new(path.clone()) };
        let control = match &member.shape {
            Shape::Group => {
                view! { <div class="members nested">{self.members(&member.schema, &path)}</div> }.into_any()
            }
            _ => controls::control(&member, &id, place, self.complete.clone()),
        };
        let title = member.schema.text("title").filter(|title| *title != member.name);
        let about: Vec<_> = title.into_iter().chain(member.description.clone()).collect();
        view! {
            <div class="field">
                <div class="row">
                    <label for=id.clone()>{ui::name(&member.name)}</label>
                    <span class="muted small grow">{member.is_required.then_some("required")}</span>
                    {controls::special_values(&member, place)}
                </div>
                {control}
                <p class="muted small" id=format!("{id}-hint") hidden=about.is_empty()>
                    {about.join(" · ")}
                </p>
            </div>
        }
        .into_any()
    }
}

/// The defaults that a schema gives its members.
pub fn defaults(schema: &Json) -> Json {
    let mut defaults = Json::object();
    for member in shape::members(schema, schema) {
        member
            .schema
            .field("default")
            .into_iter()
            .for_each(|value| defaults.insert(&Json::string(&member.name), value));
    }
    defaults
}
