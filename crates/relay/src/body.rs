//! Bodies under a size limit. Their bytes stay on the host's side.
//!
//! Counting costs a call into wasm for each chunk, and workerd's chunks are small. So a body of a declared
//! length, which the HTTP layer enforces, is left to the host.

use js_sys::{Object, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    Headers, ReadableStream, ReadableWritablePair, Request, Response, TransformStream,
    TransformStreamDefaultController,
};

pub const MEGABYTE: usize = 1 << 20;
const TOO_LARGE: &str = "The body is larger than the limit.";

pub struct Body {
    stream: Option<ReadableStream>,
    length: Option<u64>,
}

pub enum ReadError {
    TooLarge,
    Broken,
}

impl From<&Request> for Body {
    fn from(request: &Request) -> Self {
        Self::new(request.body(), &request.headers())
    }
}

impl From<&Response> for Body {
    fn from(response: &Response) -> Self {
        Self::new(response.body(), &response.headers())
    }
}

impl Body {
    fn new(stream: Option<ReadableStream>, headers: &Headers) -> Self {
        let header = |name| headers.get(name).ok().flatten();
        let is_plain = header("content-encoding").is_none() && header("transfer-encoding").is_none();
        Self {
            stream,
            length: header("content-length").filter(|_| is_plain).and_then(|text| text.parse().ok()),
        }
    }

    /// Whether it is within `limit` bytes, if its headers tell.
    pub fn fits(&self, limit: usize) -> Option<bool> {
        self.length.map(|length| length <= limit as u64)
    }

    /// The same stream, failing once it passes `limit` bytes.
    pub fn capped(self, limit: usize) -> Result<Option<ReadableStream>, JsValue> {
        let fits = self.fits(limit);
        match self.stream {
            Some(stream) if fits != Some(true) => counted(&stream, limit).map(Some),
            stream => Ok(stream),
        }
    }

    /// All of it, or `None` if it is empty.
    pub async fn read(self, limit: usize) -> Result<Option<Uint8Array>, ReadError> {
        if self.fits(limit) == Some(false) {
            self.discard();
            return Err(ReadError::TooLarge);
        }
        let whole = async {
            JsFuture::from(
                Response::new_with_opt_readable_stream(self.capped(limit)?.as_ref())?.array_buffer()?,
            )
            .await
        };
        match whole.await {
            Ok(buffer) => Ok(Some(Uint8Array::new(&buffer)).filter(|bytes| bytes.length() > 0)),
            Err(thrown) if crate::web::property(&thrown, "message") == TOO_LARGE => Err(ReadError::TooLarge),
            Err(_) => Err(ReadError::Broken),
        }
    }

    /// Releases the connection behind a body that nobody will read.
    pub fn discard(self) {
        if let Some(stream) = self.stream {
            // A stream that has already failed holds nothing.
            spawn_local(async move { drop(JsFuture::from(stream.cancel()).await) });
        }
    }
}

fn counted(stream: &ReadableStream, limit: usize) -> Result<ReadableStream, JsValue> {
    let mut passed = 0;
    let count = move |chunk: Uint8Array, output: TransformStreamDefaultController| {
        passed += chunk.length() as usize;
        if passed > limit { Err(JsError::new(TOO_LARGE).into()) } else { output.enqueue_with_chunk(&chunk) }
    };
    let transformer = Object::new();
    let count = Closure::<dyn FnMut(_, _) -> Result<(), JsValue>>::new(count).into_js_value();
    Reflect::set(&transformer, &"transform".into(), &count)?;
    let counter = TransformStream::new_with_transformer(&transformer)?;
    Ok(stream.pipe_through(&ReadableWritablePair::new(&counter.readable(), &counter.writable())))
}
