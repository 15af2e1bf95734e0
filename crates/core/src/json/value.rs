//! `serde_json::Value` as a document, for native hosts and for results that leave their host.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use regex_lite::Regex;
use serde_json::{Map, Value};

use super::{Bytes, Json, Kind};

/// A server that cuts text by UTF-16 unit sends half an emoji, which no Rust string can hold.
/// The 2,048 halves are parked at the end of the last private-use plane until `join` pairs them.
const PARKED_HALVES: u32 = 0x10_F800;
const FIRST_HALF: u32 = 0xD800;
const AFTER_HALVES: u32 = 0xE000;

fn park_halves(json: &str) -> String {
    let half_at = |text: &str| {
        let unit = u32::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok()?;
        (FIRST_HALF..AFTER_HALVES).contains(&unit).then_some(unit)
    };
    let (mut parked, mut rest) = (Vec::new(), json);
    // Cutting at each half lets `join_pairing_halves` put the whole pairs together again.
    while let Some((plain, escape)) = rest.find('\\').and_then(|at| rest.split_at_checked(at)) {
        let half = half_at(escape).and_then(|unit| char::from_u32(unit - FIRST_HALF + PARKED_HALVES));
        let length = if half.is_some() { 6 } else { 2 };
        let Some((escape, after)) = escape.split_at_checked(length) else { break };
        parked.extend([plain.into(), half.map_or_else(|| escape.into(), String::from)]);
        rest = after;
    }
    parked.push(rest.into());
    join_pairing_halves(parked.iter().map(String::as_str), "")
}

/// Joins pieces of text, pairing the halves that meet at a seam.
fn join_pairing_halves<'a>(pieces: impl Iterator<Item = &'a str>, separator: &str) -> String {
    let mut joined = String::new();
    for (index, piece) in pieces.enumerate() {
        joined.push_str(if index == 0 { "" } else { separator });
        let mut rest = piece.chars();
        match joined.chars().next_back().zip(rest.next()).and_then(|(a, b)| pair_halves(a, b)) {
            Some(whole) => {
                joined.pop();
                joined.push(whole);
                joined.push_str(rest.as_str());
            }
            None => joined.push_str(piece),
        }
    }
    joined
}

fn pair_halves(before: char, after: char) -> Option<char> {
    let unpark = |parked: char| Some((u32::from(parked).checked_sub(PARKED_HALVES)? + FIRST_HALF) as u16);
    char::decode_utf16([unpark(before)?, unpark(after)?]).next()?.ok()
}

impl Bytes for Vec<u8> {
    fn copy_of(bytes: &[u8]) -> Self {
        bytes.into()
    }

    fn size(&self) -> usize {
        self.len()
    }

    fn to_vec(&self) -> Vec<u8> {
        self.clone()
    }

    fn to_base64(&self) -> String {
        STANDARD.encode(self)
    }

    fn slice(&self, start: usize, end: usize) -> Self {
        self.get(start..end).unwrap_or_default().into()
    }
}

impl Json for Value {
    type Bytes = Vec<u8>;

    fn null() -> Self {
        Value::Null
    }

    fn boolean(value: bool) -> Self {
        value.into()
    }

    fn number(value: f64) -> Self {
        let whole = value as i64;
        if whole as f64 == value { whole.into() } else { value.into() }
    }

    fn string(value: &str) -> Self {
        value.into()
    }

    fn array() -> Self {
        Value::Array(Vec::new())
    }

    fn object() -> Self {
        Value::Object(Map::new())
    }

    fn from_utf8(parts: &[Vec<u8>]) -> Self {
        String::from_utf8_lossy(&parts.concat()).trim_start_matches('\u{feff}').into()
    }

    fn kind(&self) -> Kind {
        match self {
            Value::Null => Kind::Null,
            Value::Bool(_) => Kind::Bool,
            Value::Number(_) => Kind::Number,
            Value::String(_) => Kind::String,
            Value::Array(_) => Kind::Array,
            Value::Object(_) => Kind::Object,
        }
    }

    fn to_bool(&self) -> Option<bool> {
        self.as_bool()
    }

    fn to_f64(&self) -> Option<f64> {
        self.as_f64()
    }

    fn to_text(&self) -> Option<String> {
        self.as_str().map(str::to_owned)
    }

    fn field(&self, name: &'static str) -> Option<Self> {
        self.get(name).filter(|value| !value.is_null()).cloned()
    }

    fn entry(&self, key: &Self) -> Option<Self> {
        self.get(key.to_plain_text()).cloned()
    }

    fn keys(&self) -> Self {
        self.as_object().into_iter().flat_map(Map::keys).cloned().collect()
    }

    fn count(&self) -> usize {
        self.as_array().map_or(0, Vec::len)
    }

    fn at(&self, index: usize) -> Option<Self> {
        self.get(index).cloned()
    }

    fn set(&mut self, name: &'static str, value: Self) {
        self.insert(&name.into(), value);
    }

    fn insert(&mut self, key: &Self, value: Self) {
        if let Value::Object(members) = self {
            members.insert(key.to_plain_text(), value);
        }
    }

    fn push(&mut self, value: Self) {
        if let Value::Array(items) = self {
            items.push(value);
        }
    }

    fn parse(&self) -> Option<Self> {
        let text = self.as_str()?;
        serde_json::from_str(text).ok().or_else(|| serde_json::from_str(&park_halves(text)).ok())
    }

    fn stringify(&self) -> Option<Self> {
        Some(self.to_string().into())
    }

    fn join(&self, separator: &'static str) -> Self {
        join_pairing_halves(self.as_array().into_iter().flatten().filter_map(Value::as_str), separator).into()
    }

    fn contains(&self, needle: &str) -> bool {
        self.as_str().is_some_and(|text| text.contains(needle))
    }

    fn replace(&self, needle: &str, replacement: &str) -> Self {
        self.as_str().unwrap_or_default().replace(needle, replacement).into()
    }

    fn decode_base64(&self) -> Option<Vec<u8>> {
        STANDARD.decode(self.as_str()?).ok()
    }

    fn matches(&self, pattern: &str) -> Option<bool> {
        Some(Regex::new(pattern).ok()?.is_match(self.as_str()?))
    }
}
