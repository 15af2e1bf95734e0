//! A host whose server answers from a script, on a clock that moves only when something sleeps.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, VecDeque};
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Waker};

use endue_core::host::{Request, Response, Storage};
use endue_core::{Host, LocalFuture, Millis, Result, error};
use serde_json::Value;

/// Far more than any script needs. A call that is still pending then would be pending for ever.
const MAX_POLLS: usize = 200_000;

#[derive(Clone, Default)]
pub struct Scripted(Rc<State>);

#[derive(Default)]
struct State {
    replies: RefCell<VecDeque<Reply>>,
    elapsed: Cell<Millis>,
    tasks: RefCell<Vec<LocalFuture<'static, ()>>>,
    stored: RefCell<HashMap<String, String>>,
    /// Calls of writing tools that the server did not plainly turn away.
    writes_taken: Cell<usize>,
}

pub struct Reply {
    status: u16,
    headers: Vec<(String, String)>,
    body: VecDeque<u8>,
    chunk_size: usize,
}

impl Reply {
    /// Reads a status line, header lines, an empty line and a body.
    fn read(bytes: &[u8], chunk_size: usize) -> Self {
        let split = bytes.windows(2).position(|pair| pair == b"\n\n").unwrap_or(bytes.len());
        let head = String::from_utf8_lossy(&bytes[..split]);
        let mut lines = head.lines();
        let status =
            lines.next().and_then(|line| line.parse().ok()).filter(|status| (200..600).contains(status));
        let headers = lines.filter_map(|line| line.split_once(": "));
        Self {
            status: status.unwrap_or(200),
            headers: headers.map(|(name, value)| (name.into(), value.into())).collect(),
            body: bytes.iter().skip(split + 2).copied().collect(),
            chunk_size,
        }
    }
}

impl Scripted {
    /// `script` holds replies with a `|` between them.
    pub fn new(script: &[u8], chunk_size: usize) -> Self {
        let replies = script.split(|byte| *byte == b'|').map(|reply| Reply::read(reply, chunk_size));
        Self(Rc::new(State { replies: RefCell::new(replies.collect()), ..State::default() }))
    }

    pub fn writes_taken(&self) -> usize {
        self.0.writes_taken.get()
    }

    /// Runs `work` and all that it spawns, until `work` ends.
    pub fn run(&self, work: impl Future) {
        let (mut work, mut context) = (pin!(work), Context::from_waker(Waker::noop()));
        let has_ended = (0..MAX_POLLS).any(|_| {
            let mut tasks = self.0.tasks.take();
            tasks.retain_mut(|task| task.as_mut().poll(&mut context).is_pending());
            self.0.tasks.borrow_mut().extend(tasks);
            work.as_mut().poll(&mut context).is_ready()
        });
        assert!(has_ended, "a call never ended");
        // Tasks hold the host, and may spawn more as they are dropped.
        while !self.0.tasks.take().is_empty() {}
    }
}

impl Host for Scripted {
    type Json = Value;
    type Response = Reply;

    async fn send(&self, request: &Request<Value>) -> Result<Reply> {
        let reply = self.0.replies.borrow_mut().pop_front();
        let is_taken = reply.as_ref().is_none_or(|reply| reply.status >= 500);
        let is_tool_call = request.body.iter().any(|body| body.to_string().contains("tools/call"));
        self.0
            .writes_taken
            .set(self.writes_taken() + usize::from(request.is_write && is_tool_call && is_taken));
        reply.ok_or_else(|| error!(Network, "The script has ended.").may_have_run())
    }

    fn now(&self) -> Millis {
        1_767_225_600_000 + self.0.elapsed.get()
    }

    async fn sleep(&self, duration: Millis) {
        futures_lite::future::yield_now().await;
        self.0.elapsed.set(self.0.elapsed.get() + duration.min(3_600_000));
    }

    fn fill_random(&self, bytes: &mut [u8]) {
        bytes.fill(0);
    }

    fn spawn(&self, task: LocalFuture<'static, ()>) {
        self.0.tasks.borrow_mut().push(task);
    }

    fn resolve_url(&self, url: &str, _base: Option<&str>) -> Option<String> {
        Some(if url.starts_with('/') { format!("https://a.test{url}") } else { url.into() })
    }
}

impl Response for Reply {
    type Bytes = Vec<u8>;

    fn status(&self) -> u16 {
        self.status
    }

    fn header(&self, name: &'static str) -> Option<String> {
        self.headers.iter().find(|(given, _)| given == name).map(|(_, value)| value.clone())
    }

    async fn chunk(&mut self) -> Result<Option<Vec<u8>>> {
        let size = self.chunk_size.min(self.body.len());
        Ok((size > 0).then(|| self.body.drain(..size).collect()))
    }
}

impl Storage for Scripted {
    fn get<'a>(&'a self, key: &'a str) -> LocalFuture<'a, Result<Option<String>>> {
        Box::pin(async move { Ok(self.0.stored.borrow().get(key).cloned()) })
    }

    fn set<'a>(&'a self, key: &'a str, value: Option<&'a str>) -> LocalFuture<'a, Result<()>> {
        self.0.stored.borrow_mut().insert(key.into(), value.unwrap_or_default().into());
        Box::pin(async { Ok(()) })
    }
}
