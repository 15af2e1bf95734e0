//! How a tool and its result are declared. Rust's types and methods, the input check and the
//! TypeScript types all come from one declaration.

use crate::json::FromJson;
use crate::{CredentialKind, Effect, Json};

/// Which credential Endue's document asks for. The client never enforces it, since the rules will change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// An API key with this scope, or OAuth.
    Key(&'static str),
    /// OAuth.
    OAuth,
    /// DID sign-in.
    Did,
}

impl Access {
    /// Whether a credential of this kind is expected to work.
    pub fn admits(self, kind: CredentialKind) -> bool {
        use CredentialKind as Kind;
        matches!(
            (self, kind),
            (Self::Key(_), Kind::ApiKey | Kind::OAuth) | (Self::OAuth, Kind::OAuth) | (Self::Did, Kind::Did)
        )
    }
}

/// All that the client needs to know to call a tool.
#[derive(Debug)]
pub struct Spec {
    /// The tool's name on the wire.
    pub name: &'static str,
    /// Who may call it.
    pub access: Access,
    /// Whether it may be repeated.
    pub effect: Effect,
    /// The argument that makes a repeat harmless. It is filled in if the caller leaves it out.
    pub idempotency_key: Option<&'static str>,
    /// The argument for each value of which Endue allows ten calls a minute.
    pub quota_per: Option<&'static str>,
    /// Its arguments.
    pub fields: &'static [Field],
}

/// One argument of a tool.
#[derive(Debug)]
pub struct Field {
    /// Its name.
    pub name: &'static str,
    /// Whether it must be given.
    pub required: bool,
    /// Its JSON Schema type.
    pub kind: &'static str,
    /// Its JSON Schema constraints, each after a comma.
    pub constraints: &'static str,
}

impl Field {
    /// The argument's JSON Schema.
    pub fn schema<J: Json>(&self) -> J {
        J::string(&format!(r#"{{"type":"{}"{}}}"#, self.kind, self.constraints))
            .parse()
            .unwrap_or_else(J::object)
    }
}

impl Spec {
    /// The JSON Schema of the tool's input.
    pub fn input_schema<J: Json>(&self) -> J {
        let (mut properties, mut required) = (J::object(), J::array());
        for field in self.fields {
            properties.set(field.name, field.schema());
            if field.required {
                required.push(J::string(field.name));
            }
        }
        J::object()
            .with_text("type", "object")
            .with("properties", properties)
            .with_some("required", (required.count() > 0).then_some(required))
            .with("additionalProperties", J::boolean(false))
    }

    /// A numeric constraint of an argument, such as the `maxLength` of `text`.
    pub fn limit(&self, field: &str, keyword: &str) -> Option<u64> {
        let schema: serde_json::Value = self.fields.iter().find(|known| known.name == field)?.schema();
        schema.get(keyword)?.as_u64()
    }
}

/// The words that go with a [`Spec`]. They are kept apart so that no shipped module carries them.
#[derive(Debug)]
pub struct ToolDocs {
    /// The tool.
    pub spec: &'static Spec,
    /// The name of its input type.
    pub input: &'static str,
    /// The name of its result type.
    pub output: &'static str,
    /// What it does.
    pub text: &'static str,
    /// What each of `spec.fields` means.
    pub fields: &'static [&'static str],
}

/// How far a member of a result can be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// Endue's own material names it, and it is always there.
    Always,
    /// Endue's own material names it, and it may be null or absent.
    Maybe,
    /// Its name is a guess.
    Assumed,
}

/// A result type, described for the TypeScript generator.
#[derive(Debug)]
pub struct ResultDocs {
    /// The type's name.
    pub name: &'static str,
    /// What it is.
    pub text: &'static str,
    /// Each member's presence, name, Rust type and meaning.
    pub members: &'static [(Presence, &'static str, &'static str, &'static str)],
}

/// One of Endue's tools. The implementing type is its input.
pub trait Tool {
    /// How it is called.
    const SPEC: &'static Spec;
    /// A view of its result.
    type Output<J: Json>: From<J> + FromJson<J>;
}

/// The input of tool `T`: `T` itself, or [`Untyped`] JSON.
pub trait Input<T, J> {
    /// The arguments, still unchecked.
    fn into_arguments(self) -> J;
}

/// Arguments that are already JSON, such as those from JavaScript.
pub struct Untyped<J>(pub J);

impl<T, J> Input<T, J> for Untyped<J> {
    fn into_arguments(self) -> J {
        self.0
    }
}

/// The Rust types that an argument can have.
pub(super) trait Argument {
    const KIND: &'static str;
    const REQUIRED: bool = true;
}

impl Argument for String {
    const KIND: &'static str = "string";
}

impl Argument for u64 {
    const KIND: &'static str = "integer";
}

impl Argument for bool {
    const KIND: &'static str = "boolean";
}

impl Argument for serde_json::Value {
    const KIND: &'static str = "object";
}

impl<T: Argument> Argument for Option<T> {
    const KIND: &'static str = T::KIND;
    const REQUIRED: bool = false;
}

macro_rules! optional {
    () => {
        None
    };
    ($value:expr) => {
        Some($value)
    };
}

/// Declares a tool. Constraints are JSON Schema keywords, in brackets after the field's type.
macro_rules! tool {
    (
        $(#[doc = $doc:literal])+
        $name:ident($input:ident) -> $output:ident {
            access: $access:expr,
            effect: $effect:ident,
            $(idempotency_key: $key:ident,)?
            $(quota_per: $quota:ident,)?
        }
        $(#[doc = $field_doc:literal] $field:ident: $type:ty $([$($keyword:ident: $value:tt),+])?,)*
    ) => {
        $(#[doc = $doc])+
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct $input {
            $(#[doc = $field_doc] pub $field: $type,)*
        }

        impl Tool for $input {
            const SPEC: &'static Spec = &Spec {
                name: stringify!($name),
                access: $access,
                effect: Effect::$effect,
                idempotency_key: optional!($(stringify!($key))?),
                quota_per: optional!($(stringify!($quota))?),
                fields: &[$(Field {
                    name: stringify!($field),
                    required: <$type as Argument>::REQUIRED,
                    kind: <$type as Argument>::KIND,
                    constraints: concat!($($(",\"", stringify!($keyword), "\":", stringify!($value)),+)?),
                }),*],
            };
            type Output<J: Json> = $output<J>;
        }

        impl $input {
            pub(super) const DOCS: ToolDocs = ToolDocs {
                spec: Self::SPEC,
                input: stringify!($input),
                output: stringify!($output),
                text: concat!($($doc),+),
                fields: &[$($field_doc),*],
            };
        }

        impl<J: Json> Input<$input, J> for $input {
            fn into_arguments(self) -> J {
                J::object()$(.with_some(stringify!($field), self.$field.to_json()))*
            }
        }

        impl<H: Host> Endue<H> {
            $(#[doc = $doc])+
            pub async fn $name(&self, input: $input) -> Result<$output<H::Json>> {
                self.call(input, &CallOptions::default()).await
            }
        }
    };
}

/// Declares views of results. A member may have other names to try, each after a bar.
macro_rules! views {
    ($(
        $(#[doc = $doc:literal])+
        $name:ident {
            $(#[doc = $member_doc:literal] $presence:ident $member:ident $(| $alias:ident)*: $type:ty,)*
        }
    )+) => {
        pub(super) const DOCS: &[ResultDocs] = &[$(ResultDocs {
            name: stringify!($name),
            text: concat!($($doc),+),
            members: &[$((Presence::$presence, stringify!($member), stringify!($type), $member_doc)),*],
        }),+];

        $(
            $(#[doc = $doc])+
            #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
            #[serde(transparent)]
            pub struct $name<J = Value>(pub J);

            impl<J: Json> $name<J> {
                $(
                    #[doc = $member_doc]
                    pub fn $member(&self) -> Option<$type> {
                        FromJson::from_json(self.0.any_field(&[stringify!($member) $(, stringify!($alias))*])?)
                    }
                )*

                /// A copy that no longer belongs to the host, and so can be stored or sent to another thread.
                pub fn detach(&self) -> $name {
                    $name(self.0.convert())
                }
            }

            impl<J> From<J> for $name<J> {
                fn from(json: J) -> Self {
                    Self(json)
                }
            }

            impl<J: Json> FromJson<J> for $name<J> {
                fn from_json(json: J) -> Option<Self> {
                    (json.kind() == Kind::Object).then_some(Self(json))
                }
            }
        )+
    };
}

pub(super) use {optional, tool, views};
