use super::{Json, Kind};

/// A Rust value that can be read out of a document.
pub trait FromJson<J>: Sized {
    /// The value, or `None` if the document has another shape.
    fn from_json(json: J) -> Option<Self>;
}

/// A Rust value that can be written into a document.
pub trait ToJson {
    /// The value as JSON, or `None` to leave the member out.
    fn to_json<J: Json>(&self) -> Option<J>;
}

impl<J: Json> FromJson<J> for String {
    fn from_json(json: J) -> Option<Self> {
        json.to_text()
    }
}

impl<J: Json> FromJson<J> for bool {
    fn from_json(json: J) -> Option<Self> {
        json.to_bool()
    }
}

impl<J: Json> FromJson<J> for f64 {
    fn from_json(json: J) -> Option<Self> {
        json.to_f64()
    }
}

impl<J: Json> FromJson<J> for u64 {
    fn from_json(json: J) -> Option<Self> {
        json.to_f64().filter(|number| *number >= 0.0).map(|number| number as u64)
    }
}

impl<J: Json> FromJson<J> for serde_json::Value {
    fn from_json(json: J) -> Option<Self> {
        Some(json.convert())
    }
}

/// One element of another shape makes the whole list `None`: a shorter list would hide it.
impl<J: Json, T: FromJson<J>> FromJson<J> for Vec<T> {
    fn from_json(json: J) -> Option<Self> {
        (json.kind() == Kind::Array).then(|| json.items().map(T::from_json).collect())?
    }
}

impl ToJson for String {
    fn to_json<J: Json>(&self) -> Option<J> {
        Some(J::string(self))
    }
}

impl ToJson for bool {
    fn to_json<J: Json>(&self) -> Option<J> {
        Some(J::boolean(*self))
    }
}

impl ToJson for u64 {
    fn to_json<J: Json>(&self) -> Option<J> {
        Some(J::number(*self as f64))
    }
}

impl ToJson for serde_json::Value {
    fn to_json<J: Json>(&self) -> Option<J> {
        Some(self.convert())
    }
}

impl<T: ToJson> ToJson for Option<T> {
    fn to_json<J: Json>(&self) -> Option<J> {
        self.as_ref()?.to_json()
    }
}
