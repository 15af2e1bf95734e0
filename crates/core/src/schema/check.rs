use super::compile::{Keyword, MAX_DEPTH, Rule, Schema};
use super::patterns::Patterns;
use crate::json::Kind;
use crate::{Issue, Json};

const MAX_ISSUES: usize = 20;
/// Bounds the time that references within alternatives can take.
const MAX_STEPS: u32 = 5_000_000;

impl<J: Json> Schema<J> {
    /// How `value` differs from this schema: at most 20 issues, and none if it fits.
    pub fn check(&self, value: &J) -> Vec<Issue> {
        let mut walk = Walk {
            schema: self,
            issues: Vec::new(),
            on_mismatch: OnMismatch::Report,
            steps: 0,
            depth: 0,
            is_too_deep: false,
            patterns: Patterns::new(self.author),
        };
        walk.node(0, value, &Path::Root, &mut Evaluated::default());
        if walk.has_given_up() {
            return vec![Issue {
                path: String::new(),
                message: "is too deep or too complex to check".into(),
            }];
        }
        walk.issues
    }
}

enum Path<'a, J> {
    Root,
    Member(&'a Path<'a, J>, &'a J),
    Element(&'a Path<'a, J>, usize),
}

impl<J: Json> Path<'_, J> {
    fn text(&self) -> String {
        match self {
            Self::Root => String::new(),
            Self::Member(Self::Root, name) => name.to_plain_text(),
            Self::Member(parent, name) => format!("{}.{}", parent.text(), name.to_plain_text()),
            Self::Element(parent, index) => format!("{}[{index}]", parent.text()),
        }
    }
}

/// The rules that have applied to a value's members, and how many of its elements were reached.
struct Evaluated<'a, J> {
    members: Vec<&'a Rule<J>>,
    elements: usize,
}

impl<J> Default for Evaluated<'_, J> {
    fn default() -> Self {
        Self { members: Vec::new(), elements: 0 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum OnMismatch {
    /// Record an issue, and look for more.
    Report,
    /// Only say that the value does not fit. Within an alternative, a mismatch is not yet an issue.
    Stop,
}

struct Walk<'a, J> {
    schema: &'a Schema<J>,
    issues: Vec<Issue>,
    on_mismatch: OnMismatch,
    steps: u32,
    depth: usize,
    is_too_deep: bool,
    patterns: Patterns,
}

impl<'a, J: Json> Walk<'a, J> {
    fn has_given_up(&self) -> bool {
        self.is_too_deep || self.steps > MAX_STEPS
    }

    fn node(&mut self, node: usize, value: &J, path: &Path<J>, outer: &mut Evaluated<'a, J>) -> bool {
        self.steps = self.steps.saturating_add(1);
        self.is_too_deep |= self.depth > MAX_DEPTH;
        if self.has_given_up() || self.issues.len() >= MAX_ISSUES {
            return false;
        }
        self.depth += 1;
        let kind = value.kind();
        let mut evaluated = Evaluated::default();
        let (mut fits, mut condition) = (true, None);
        for rule in self.schema.nodes.get(node).into_iter().flatten() {
            fits &= match rule.keyword {
                Keyword::If => {
                    condition = Some(self.count_fitting(rule, value, &mut evaluated) == 1);
                    true
                }
                Keyword::Then | Keyword::Else if condition != Some(rule.keyword == Keyword::Then) => true,
                keyword if keyword.is_assertion() => self.assertion(rule, value, kind, path),
                _ => self.applicator(rule, value, kind, path, &mut evaluated),
            };
            if !fits && (self.on_mismatch == OnMismatch::Stop || rule.keyword == Keyword::Type) {
                break;
            }
        }
        self.depth -= 1;
        if fits {
            outer.members.append(&mut evaluated.members);
            outer.elements = outer.elements.max(evaluated.elements);
        }
        fits
    }

    fn part(&mut self, node: usize, value: &J, path: &Path<J>) -> bool {
        self.node(node, value, path, &mut Evaluated::default())
    }

    fn count_fitting(&mut self, rule: &Rule<J>, value: &J, evaluated: &mut Evaluated<'a, J>) -> usize {
        let outside = std::mem::replace(&mut self.on_mismatch, OnMismatch::Stop);
        let count =
            rule.children.iter().filter(|(_, node)| self.node(*node, value, &Path::Root, evaluated)).count();
        self.on_mismatch = outside;
        count
    }

    /// Records an issue, with `{}` in the message standing for `detail`. Always false.
    fn report(&mut self, path: &Path<J>, message: &str, detail: &J) -> bool {
        if self.on_mismatch == OnMismatch::Report && self.issues.len() < MAX_ISSUES {
            self.issues.push(Issue {
                path: path.text(),
                message: J::string(message).replace("{}", &detail.to_plain_text()).to_plain_text(),
            });
        }
        false
    }

    /// A rule about the value itself.
    fn assertion(&mut self, rule: &Rule<J>, value: &J, kind: Kind, path: &Path<J>) -> bool {
        use Keyword::*;
        let (argument, limit) = (&rule.argument, rule.limit);
        let number = || value.to_f64().unwrap_or(f64::NAN);
        let size = || match kind {
            Kind::String => value.to_text().map_or(0, |text| text.chars().count()),
            Kind::Object => value.keys().count(),
            _ => value.count(),
        } as f64;
        let (fits, message) = match (rule.keyword, kind) {
            (Never, _) => (false, "is not allowed"),
            (Unusable, _) => (false, "cannot be checked against the schema, because {}"),
            (Type, _) => (rule.types.allow(value, kind), "must be of type {}"),
            (Enum, _) => (argument.items().any(|allowed| equal(&allowed, value, 0)), "must be one of {}"),
            (Const, _) => (equal(argument, value, 0), "must be {}"),
            (Minimum, Kind::Number) => (number() >= limit, "must be at least {}"),
            (Maximum, Kind::Number) => (number() <= limit, "must be at most {}"),
            (ExclusiveMinimum, Kind::Number) => (number() > limit, "must be more than {}"),
            (ExclusiveMaximum, Kind::Number) => (number() < limit, "must be less than {}"),
            (MultipleOf, Kind::Number) => {
                (((number() / limit).abs() + 1e-9).fract() < 2e-9, "must be a multiple of {}")
            }
            (MinLength, Kind::String) if limit == 1.0 => {
                (size() >= limit, "must not be empty (at least 1 character)")
            }
            (MinLength, Kind::String) => (size() >= limit, "must be at least {} characters long"),
            (MaxLength, Kind::String) => (size() <= limit, "must be at most {} characters long"),
            (Pattern, Kind::String) => (self.patterns.test(value, argument) != Some(false), "must match {}"),
            (MinItems, Kind::Array) | (MinProperties, Kind::Object) => {
                (size() >= limit, "must hold at least {}")
            }
            (MaxItems, Kind::Array) | (MaxProperties, Kind::Object) => {
                (size() <= limit, "must hold at most {}")
            }
            (UniqueItems, Kind::Array) => {
                (argument.to_bool() != Some(true) || self.is_unique(value), "must not hold an item twice")
            }
            _ => (true, ""),
        };
        fits || self.report(path, message, argument)
    }

    fn is_unique(&mut self, array: &J) -> bool {
        let mut by_hash = J::object();
        array.items().all(|item| {
            // Members may come in any order, so the hash ignores the order of the text.
            let hash = item
                .to_json_text()
                .bytes()
                .fold(0_u32, |sum, byte| sum.wrapping_add(u32::from(byte).wrapping_pow(5)));
            let key = J::number(hash.into());
            let mut alike = by_hash.entry(&key).unwrap_or_else(J::array);
            self.steps = self.steps.saturating_add(alike.count() as u32);
            let is_new = !self.has_given_up() && !alike.items().any(|other| equal(&other, &item, 0));
            alike.push(item);
            by_hash.insert(&key, alike);
            is_new
        })
    }

    /// A rule that applies other schemas to the value or its parts.
    fn applicator(
        &mut self,
        rule: &'a Rule<J>,
        value: &J,
        kind: Kind,
        path: &Path<J>,
        evaluated: &mut Evaluated<'a, J>,
    ) -> bool {
        use Keyword::*;
        let mut fits = true;
        match (rule.keyword, kind) {
            (AnyOf | OneOf | Not, _) => {
                let count = self.count_fitting(rule, value, evaluated);
                let (fits, message) = match rule.keyword {
                    AnyOf => (count > 0, "fits none of its alternatives"),
                    OneOf => (count == 1, "must fit exactly one of its alternatives"),
                    _ => (count == 0, "has a form that is not allowed"),
                };
                return fits || self.report(path, message, &J::null());
            }
            (Ref | AllOf | Then | Else, _) | (Dependencies, Kind::Object) => {
                for (name, node) in &rule.children {
                    if rule.keyword != Dependencies || value.entry(name).is_some() {
                        fits &= self.node(*node, value, path, evaluated);
                    }
                }
            }
            (Required | Properties, Kind::Object) => {
                for (name, node) in &rule.children {
                    let path = &Path::Member(path, name);
                    fits &= match (value.entry(name), rule.keyword) {
                        (None, Required) => self.report(path, "is required", name),
                        (Some(member), Properties) => self.part(*node, &member, path),
                        _ => true,
                    };
                }
                evaluated.members.push(rule);
            }
            (
                PropertyNames | PatternProperties | AdditionalProperties | UnevaluatedProperties,
                Kind::Object,
            ) => {
                for name in value.keys().items() {
                    for (pattern, node) in &rule.children {
                        let subject = match rule.keyword {
                            PropertyNames => Some(name.clone()),
                            PatternProperties if self.patterns.test(&name, pattern) != Some(true) => None,
                            PatternProperties => value.entry(&name),
                            _ if evaluated
                                .members
                                .iter()
                                .any(|earlier| covers(earlier, &name, &self.patterns)) =>
                            {
                                None
                            }
                            _ => value.entry(&name),
                        };
                        fits &= subject
                            .is_none_or(|subject| self.part(*node, &subject, &Path::Member(path, &name)));
                    }
                }
                evaluated.members.push(rule);
            }
            (PrefixItems | Items | UnevaluatedItems, Kind::Array) => {
                for index in evaluated.elements..value.count() {
                    let child = rule.children.get(if rule.keyword == PrefixItems { index } else { 0 });
                    let Some(((_, node), element)) = child.zip(value.at(index)) else { break };
                    fits &= self.part(*node, &element, &Path::Element(path, index));
                    evaluated.elements = index + 1;
                }
            }
            (Contains, Kind::Array) => {
                let fitting =
                    value.items().map(|item| self.count_fitting(rule, &item, &mut Evaluated::default()));
                let count = fitting.sum::<usize>() as f64;
                let bound = |name| rule.children.first().and_then(|(schema, _)| schema.float(name));
                evaluated.elements = usize::MAX;
                fits = (bound("minContains").unwrap_or(1.0)..=bound("maxContains").unwrap_or(f64::MAX))
                    .contains(&count)
                    || self.report(path, "has the wrong number of items that fit {}", &rule.argument);
            }
            _ => {}
        }
        fits
    }
}

/// Whether an earlier rule has already dealt with the member `name`.
fn covers<J: Json>(rule: &Rule<J>, name: &J, patterns: &Patterns) -> bool {
    match rule.keyword {
        Keyword::Properties => rule.argument.entry(name).is_some(),
        Keyword::PatternProperties => {
            rule.children.iter().any(|(pattern, _)| patterns.test(name, pattern) != Some(false))
        }
        keyword => matches!(keyword, Keyword::AdditionalProperties | Keyword::UnevaluatedProperties),
    }
}

fn equal<J: Json>(a: &J, b: &J, depth: usize) -> bool {
    let same = |a: Option<J>, b: Option<J>| a.zip(b).is_some_and(|(a, b)| equal(&a, &b, depth + 1));
    match a.kind() {
        kind if kind != b.kind() || depth > MAX_DEPTH => false,
        Kind::Array => a.count() == b.count() && (0..a.count()).all(|index| same(a.at(index), b.at(index))),
        Kind::Object => {
            a.keys().count() == b.keys().count()
                && a.keys().items().all(|key| same(a.entry(&key), b.entry(&key)))
        }
        Kind::Number => a.to_f64() == b.to_f64(),
        _ => a.to_plain_text() == b.to_plain_text(),
    }
}
