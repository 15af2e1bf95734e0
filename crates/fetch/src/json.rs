use std::cell::Cell;

use endue_core::Json;
use endue_core::json::Kind;

use wasm_bindgen::prelude::*;

use crate::bytes::{Chunk, decode, from_base64};

#[wasm_bindgen(module = "/js/json.js")]
extern "C" {
    /// Any value but null and undefined.
    pub(crate) type NonNullish;

    fn intern(slot: usize, name: &str);
    fn kind(value: &JsValue) -> u8;
    fn field(value: &JsValue, slot: usize) -> Option<NonNullish>;
    fn entry(value: &JsValue, key: &JsValue) -> JsValue;
    fn set(target: &JsValue, slot: usize, value: &JsValue);
    fn insert(target: &JsValue, key: &JsValue, value: &JsValue);
    fn members(value: &JsValue) -> JsValue;
    fn keys(value: &JsValue) -> JsValue;
    fn count(value: &JsValue) -> usize;
    fn at(value: &JsValue, index: usize) -> JsValue;
    fn push(array: &JsValue, item: &JsValue);
    #[wasm_bindgen(js_name = toNumber)]
    fn to_number(value: &JsValue) -> f64;
    fn contains(text: &JsValue, needle: &str) -> bool;
    fn join(pieces: &JsValue, slot: usize) -> JsValue;
    fn matches(text: &JsValue, pattern: &str) -> Option<bool>;
    fn replace(text: &JsValue, needle: &str, replacement: &str) -> JsValue;
    #[wasm_bindgen(js_name = newArray)]
    fn new_array() -> JsValue;
    #[wasm_bindgen(js_name = newObject)]
    fn new_object() -> JsValue;
}

#[wasm_bindgen(module = "/js/json-text.js")]
extern "C" {
    fn parse(text: &JsValue) -> JsValue;
    fn stringify(value: &JsValue) -> JsValue;
}

const SLOTS: usize = 509;

thread_local! {
    /// The address and length of the name in each of JavaScript's slots.
    static INTERNED: [Cell<(usize, usize)>; SLOTS] = const { [const { Cell::new((0, 0)) }; SLOTS] };
}

/// Decoding a name costs more than the look-up that it is for, so each crosses once.
fn slot_of(name: &'static str) -> usize {
    let identity = (name.as_ptr().addr(), name.len());
    let slot = identity.0 % SLOTS;
    if INTERNED.with(|slots| slots.get(slot).map(|known| known.replace(identity))) != Some(identity) {
        intern(slot, name);
    }
    slot
}

/// A JSON document that lives in JavaScript. Integers past 2^53 are `bigint`s in it.
#[derive(Clone, Debug, PartialEq)]
pub struct JsJson(pub JsValue);

impl JsJson {
    fn defined(value: JsValue) -> Option<Self> {
        (!value.is_undefined()).then_some(Self(value))
    }
}

impl Json for JsJson {
    type Bytes = Chunk;

    fn null() -> Self {
        Self(JsValue::NULL)
    }

    fn boolean(value: bool) -> Self {
        Self(value.into())
    }

    fn number(value: f64) -> Self {
        Self(value.into())
    }

    fn string(value: &str) -> Self {
        Self(value.into())
    }

    fn array() -> Self {
        Self(new_array())
    }

    fn object() -> Self {
        Self(new_object())
    }

    fn from_utf8(parts: &[Chunk]) -> Self {
        let list = Self::array();
        parts.iter().for_each(|part| push(&list.0, &part.0));
        Self(decode(&list.0))
    }

    fn kind(&self) -> Kind {
        match kind(&self.0) {
            1 => Kind::Bool,
            2 => Kind::Number,
            3 => Kind::String,
            4 => Kind::Array,
            5 => Kind::Object,
            _ => Kind::Null,
        }
    }

    fn to_bool(&self) -> Option<bool> {
        self.0.as_bool()
    }

    fn to_f64(&self) -> Option<f64> {
        Some(to_number(&self.0)).filter(|number| !number.is_nan())
    }

    fn to_text(&self) -> Option<String> {
        self.0.as_string()
    }

    fn field(&self, name: &'static str) -> Option<Self> {
        field(&self.0, slot_of(name)).map(|value| Self(value.into()))
    }

    fn entry(&self, key: &Self) -> Option<Self> {
        Self::defined(entry(&self.0, &key.0))
    }

    fn keys(&self) -> Self {
        Self(keys(&self.0))
    }

    fn count(&self) -> usize {
        count(&self.0)
    }

    fn at(&self, index: usize) -> Option<Self> {
        Self::defined(at(&self.0, index))
    }

    fn set(&mut self, name: &'static str, value: Self) {
        set(&self.0, slot_of(name), &value.0);
    }

    fn insert(&mut self, key: &Self, value: Self) {
        insert(&self.0, &key.0, &value.0);
    }

    fn push(&mut self, value: Self) {
        push(&self.0, &value.0);
    }

    fn members(&self) -> Self {
        Self(members(&self.0))
    }

    fn parse(&self) -> Option<Self> {
        Self::defined(parse(&self.0))
    }

    fn stringify(&self) -> Option<Self> {
        Self::defined(stringify(&self.0))
    }

    fn join(&self, separator: &'static str) -> Self {
        Self(join(&self.0, slot_of(separator)))
    }

    fn contains(&self, needle: &str) -> bool {
        contains(&self.0, needle)
    }

    fn replace(&self, needle: &str, replacement: &str) -> Self {
        Self(replace(&self.0, needle, replacement))
    }

    fn decode_base64(&self) -> Option<Chunk> {
        from_base64(&self.0).map(|bytes| Chunk(bytes.into()))
    }

    fn matches(&self, pattern: &str) -> Option<bool> {
        matches(&self.0, pattern)
    }
}
