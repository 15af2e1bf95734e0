//! What lies between the client and the sandbox: latency, and on request every kind of fault.

use std::cell::{Cell, RefCell};

use endue_core::host::{Request, Response};

use endue_core::{Host, Json, Result, WebUrl, error};
use serde_json::Value;

use crate::world::{EXAYARD_URL, ISSUER, URL, World};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    DropRequest,
    DropReply,
    LateReply,
    CutReply,
    GarbledReply,
    BadGateway,
    RateLimit,
    Refuse,
    RedirectAway,
    ExpireTokens,
    ExpireSession,
}

const FAULTS: [Fault; 11] = {
    use Fault::*;
    [
        DropRequest,
        DropReply,
        LateReply,
        CutReply,
        GarbledReply,
        BadGateway,
        RateLimit,
        Refuse,
        RedirectAway,
        ExpireTokens,
        ExpireSession,
    ]
};

#[derive(Default)]
pub struct Network {
    /// The share of requests that meet a fault.
    pub fault_rate: Cell<f64>,
    /// If above zero, the server has sessions and this is the one that it knows.
    pub session: Cell<u32>,
    /// The arguments and result of every tool call that the sandbox carried out.
    pub carried_out: RefCell<Vec<(String, Value, Value)>>,
    /// The body of each request to the token endpoint.
    pub token_requests: RefCell<Vec<String>>,
    pub faults: Cell<u32>,
    /// While this is set every request fails, in the words of a runtime that cannot tell whether it left.
    pub is_down: Cell<bool>,
}

#[derive(Clone)]
pub struct Reply {
    response: http::Response<String>,
    /// The pieces of the body, last first.
    chunks: Vec<Vec<u8>>,
    pub breaks: bool,
}

impl Network {
    pub async fn carry(&self, world: &World, request: &Request<Value>) -> Result<Reply> {
        let is_its_server = |url| WebUrl::parse(world, url).unwrap().origin() == request.url.origin();
        assert!(
            [URL, EXAYARD_URL, ISSUER].into_iter().any(is_its_server),
            "a request left for another origin"
        );
        let (fault, latency, chunk_size) = {
            let mut random = world.0.random.borrow_mut();
            let fault = random.choice(FAULTS).filter(|_| random.f64() < self.fault_rate.get());
            (fault, random.u64(5..300), random.usize(64..4096))
        };
        self.faults.set(self.faults.get() + u32::from(fault.is_some()));
        world.sleep(latency).await;

        let bare = |status: u16, name, value| {
            http::Response::builder().status(status).header(name, value).body(String::new()).ok()
        };
        match fault {
            Some(Fault::ExpireTokens) => world.0.sandbox.borrow_mut().expire_tokens(),
            Some(Fault::ExpireSession) => self.session.set(self.session.get() + 1),
            _ => {}
        }
        let is_stale =
            request.headers.text("mcp-session-id").is_some_and(|id| id != self.session.get().to_string());
        let response = match fault {
            _ if self.is_down.get() => None,
            Some(Fault::DropRequest) => None,
            Some(Fault::RateLimit) => bare(429, "retry-after", "2"),
            Some(Fault::Refuse) => bare(403, "server", "proxy"),
            Some(Fault::RedirectAway) => bare(307, "location", "https://elsewhere.test/mcp"),
            _ if is_stale => bare(404, "server", "proxy"),
            _ => self.deliver(world, request).await,
        };
        let response = match fault {
            Some(Fault::DropReply) => None,
            Some(Fault::BadGateway) => bare(502, "server", "proxy"),
            _ => response,
        };
        world.sleep(if fault == Some(Fault::LateReply) { 200_000 } else { latency }).await;

        let response = response.ok_or_else(|| error!(Network, "The connection dropped.").may_have_run())?;
        let mut body = response.body().as_bytes();
        if matches!(fault, Some(Fault::CutReply | Fault::GarbledReply)) {
            body = &body[..body.len() / 2];
        }
        let chunks = body.chunks(chunk_size).rev().map(<[u8]>::to_vec).collect();
        Ok(Reply { response, chunks, breaks: fault == Some(Fault::CutReply) })
    }

    async fn deliver(&self, world: &World, request: &Request<Value>) -> Option<http::Response<String>> {
        let mut builder = http::Request::builder().method(request.method).uri(request.url.expose());
        for (name, value) in request.headers.as_object().unwrap() {
            builder = builder.header(name, value.as_str().unwrap());
        }
        let body = request.body.as_ref().and_then(Json::to_text).unwrap_or_default();
        if request.url.expose_path() == "/token" {
            self.token_requests.borrow_mut().push(body.clone());
        }
        let params = serde_json::from_str::<Value>(&body).unwrap_or_default()["params"].take();
        let reply = world.0.sandbox.borrow_mut().handle(&builder.body(body).unwrap(), world.0.time.get());

        let mut response = reply.response?;
        if let Some(tool) = params
            .text("name")
            .filter(|_| request.is_write || params["arguments"].get("client_message_id").is_some())
        {
            let json = response.body().find('{').map_or("", |start| response.body().split_at(start).1.trim());
            let result = serde_json::from_str::<Value>(json).unwrap_or_default()["result"].take();
            if result.is_object() && result["isError"] != true {
                self.carried_out.borrow_mut().push((
                    tool,
                    params["arguments"].clone(),
                    result["structuredContent"].clone(),
                ));
            }
        }
        if self.session.get() > 0 {
            response.headers_mut().insert("mcp-session-id", self.session.get().into());
        }
        world.sleep(reply.hold_ms).await;
        Some(response)
    }
}

impl Reply {
    /// Whether it brings a tool's result, whole.
    pub fn is_intact(&self) -> bool {
        self.response.status() == 200
            && self.chunks.iter().map(Vec::len).sum::<usize>() == self.response.body().len()
    }
}

impl Response for Reply {
    type Bytes = Vec<u8>;

    fn status(&self) -> u16 {
        self.response.status().as_u16()
    }

    fn header(&self, name: &'static str) -> Option<String> {
        Some(self.response.headers().get(name)?.to_str().unwrap().into())
    }

    async fn chunk(&mut self) -> Result<Option<Vec<u8>>> {
        match self.chunks.pop() {
            None if self.breaks => Err(error!(Network, "The connection broke.").may_have_run()),
            chunk => Ok(chunk),
        }
    }
}
