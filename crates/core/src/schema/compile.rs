use super::patterns::Author;
use super::resolve;
use super::types::AllowedTypes;
use crate::Json;
use crate::json::Kind;

pub(super) const MAX_DEPTH: usize = 200;

/// In the order of checking: a keyword may depend on what earlier ones have evaluated.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Keyword {
    /// The schema `false`.
    Never,
    /// A part that cannot be understood. The rule's argument says why.
    Unusable,
    Type,
    Enum,
    Const,
    Minimum,
    Maximum,
    ExclusiveMinimum,
    ExclusiveMaximum,
    MultipleOf,
    MinLength,
    MaxLength,
    Pattern,
    MinItems,
    MaxItems,
    UniqueItems,
    MinProperties,
    MaxProperties,
    Required,
    PropertyNames,
    Properties,
    PatternProperties,
    AdditionalProperties,
    PrefixItems,
    Items,
    Contains,
    Ref,
    Dependencies,
    AllOf,
    AnyOf,
    OneOf,
    Not,
    If,
    Then,
    Else,
    UnevaluatedProperties,
    UnevaluatedItems,
}

impl Keyword {
    /// Whether it is about the value itself. The others apply to its parts, or apply other schemas to it.
    pub fn is_assertion(self) -> bool {
        (Self::Never..=Self::MaxProperties).contains(&self)
    }
}

const KEYWORDS: [(&str, Keyword); 38] = [
    ("type", Keyword::Type),
    ("enum", Keyword::Enum),
    ("const", Keyword::Const),
    ("minimum", Keyword::Minimum),
    ("maximum", Keyword::Maximum),
    ("exclusiveMinimum", Keyword::ExclusiveMinimum),
    ("exclusiveMaximum", Keyword::ExclusiveMaximum),
    ("multipleOf", Keyword::MultipleOf),
    ("minLength", Keyword::MinLength),
    ("maxLength", Keyword::MaxLength),
    ("pattern", Keyword::Pattern),
    ("minItems", Keyword::MinItems),
    ("maxItems", Keyword::MaxItems),
    ("uniqueItems", Keyword::UniqueItems),
    ("minProperties", Keyword::MinProperties),
    ("maxProperties", Keyword::MaxProperties),
    ("required", Keyword::Required),
    ("propertyNames", Keyword::PropertyNames),
    ("properties", Keyword::Properties),
    ("patternProperties", Keyword::PatternProperties),
    ("additionalProperties", Keyword::AdditionalProperties),
    ("prefixItems", Keyword::PrefixItems),
    ("items", Keyword::Items),
    ("additionalItems", Keyword::Items),
    ("contains", Keyword::Contains),
    ("$ref", Keyword::Ref),
    ("dependencies", Keyword::Dependencies),
    ("dependentRequired", Keyword::Dependencies),
    ("dependentSchemas", Keyword::Dependencies),
    ("allOf", Keyword::AllOf),
    ("anyOf", Keyword::AnyOf),
    ("oneOf", Keyword::OneOf),
    ("not", Keyword::Not),
    ("if", Keyword::If),
    ("then", Keyword::Then),
    ("else", Keyword::Else),
    ("unevaluatedProperties", Keyword::UnevaluatedProperties),
    ("unevaluatedItems", Keyword::UnevaluatedItems),
];

pub(super) struct Rule<J> {
    pub keyword: Keyword,
    pub argument: J,
    /// The argument as a number, for the keywords that set a limit.
    pub limit: f64,
    /// The argument of `type`.
    pub types: AllowedTypes,
    /// The subschemas, by name where they have one, as indices of nodes.
    pub children: Vec<(J, usize)>,
}

impl<J: Json> Rule<J> {
    fn new(keyword: Keyword, argument: J) -> Self {
        let limit = argument.to_f64().unwrap_or(0.0);
        Self { keyword, argument, limit, types: AllowedTypes::default(), children: Vec::new() }
    }
}

/// A compiled schema.
pub struct Schema<J> {
    pub(super) nodes: Vec<Vec<Rule<J>>>,
    pub(super) author: Author,
    root: J,
    /// The node of each reference that has been followed.
    references: J,
}

impl<J: Json> Schema<J> {
    /// Compiles `schema`. A part that cannot be understood fails the values that reach it.
    pub fn new(schema: &J) -> Self {
        let mut compiled =
            Self { nodes: Vec::new(), author: Author::Server, root: schema.clone(), references: J::object() };
        match schema
            .field("$schema")
            .filter(|dialect| dialect.matches("2020-12|2019-09|draft-0[67]") != Some(true))
        {
            Some(_) => compiled.nodes.push(vec![unusable("its $schema is not a known dialect")]),
            None => drop(compiled.node(schema, 0)),
        }
        compiled
    }

    /// Compiles one of our own schemas.
    pub(crate) fn trusted(schema: &J) -> Self {
        Self { author: Author::ThisCrate, ..Self::new(schema) }
    }

    fn node(&mut self, schema: &J, depth: usize) -> usize {
        let index = self.nodes.len();
        self.nodes.push(Vec::new());
        let mut rules: Vec<Rule<J>> = Vec::new();
        if depth > MAX_DEPTH {
            rules.push(unusable("it is nested too deeply"));
        } else if schema.to_bool() == Some(false) {
            rules.push(Rule::new(Keyword::Never, J::string("")));
        } else {
            for name in schema.keys().items() {
                if let Some(rule) = self.rule(schema, &name, depth + 1) {
                    rules.insert(rules.partition_point(|earlier| earlier.keyword <= rule.keyword), rule);
                }
            }
        }
        if let Some(node) = self.nodes.get_mut(index) {
            *node = rules;
        }
        index
    }

    fn rule(&mut self, schema: &J, name: &J, depth: usize) -> Option<Rule<J>> {
        use Keyword::*;
        let (argument, name) = (schema.entry(name)?, name.to_text()?);
        let keyword = match KEYWORDS.iter().find(|(known, _)| *known == name)?.1 {
            // Draft-07 writes a tuple as an array of `items`, and its rest as `additionalItems`.
            Items if argument.kind() == Kind::Array => PrefixItems,
            Items if name != "items" && schema.field("items")?.kind() != Kind::Array => return None,
            keyword => keyword,
        };
        let mut rule = Rule::new(keyword, argument);
        let argument = &rule.argument;
        match keyword {
            Type => rule.types = AllowedTypes::named_in(argument)?,
            Required => rule.children.extend(argument.items().map(|name| (name, 0))),
            Ref => match self.reference(argument, depth) {
                Some(node) => rule.children.push((J::null(), node)),
                None => return Some(unusable("a $ref leads nowhere")),
            },
            Properties | PatternProperties | Dependencies => {
                for name in argument.keys().items() {
                    let inner = argument.entry(&name)?;
                    let inner =
                        if inner.kind() == Kind::Array { J::object().with("required", inner) } else { inner };
                    rule.children.push((name, self.node(&inner, depth)));
                }
            }
            PrefixItems | AllOf | AnyOf | OneOf => {
                rule.children.extend(argument.items().map(|inner| (J::null(), self.node(&inner, depth))));
            }
            _ if keyword.is_assertion() => {}
            _ => rule.children.push((schema.clone(), self.node(argument, depth))),
        }
        Some(rule)
    }

    fn reference(&mut self, reference: &J, depth: usize) -> Option<usize> {
        if let Some(known) = self.references.entry(reference) {
            return known.to_f64().map(|node| node as usize);
        }
        let target = resolve(&self.root, &reference.to_text()?)?;
        self.references.insert(reference, J::number(self.nodes.len() as f64));
        Some(self.node(&target, depth))
    }
}

fn unusable<J: Json>(reason: &str) -> Rule<J> {
    Rule::new(Keyword::Unusable, J::string(reason))
}
