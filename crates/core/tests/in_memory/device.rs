//! A machine on which conversations run: its storage and its relay outlast each of its processes.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use endue_core::endue::Endue;
use endue_core::endue::conversation::{
    Connector, Conversation, History, Message, Outage, Policy, Recipient, State, Store, Turn,
};
use endue_core::host::{Collected, Request, random_id};
use endue_core::identity::{DidSignIn, Identity};
use endue_core::{Auth, Config, Host, LocalFuture, Millis, Result, Slots, error};
use endue_sandbox::{DEMO_DID, DEMO_KEY_ID};
use serde_json::Value;

use crate::network::Reply;
use crate::world::{URL, World, demo_key};

#[derive(Clone)]
pub struct Device {
    pub world: World,
    /// Each request's outcome by its write id, or `None` while it is under way.
    held: Rc<RefCell<BTreeMap<String, Option<Result<Reply>>>>>,
    /// The bodies of the writes whose whole reply the relay has held.
    pub replied_to: Rc<RefCell<Vec<String>>>,
    /// The share of requests whose connection drops while they go on to the server, up to 5 s later.
    pub drop_rate: Rc<Cell<f64>>,
    pub loses_replies: bool,
}

impl Device {
    pub fn new(world: &World) -> Self {
        let (held, replied_to, drop_rate) = Default::default();
        Self { world: world.clone(), held, replied_to, drop_rate, loses_replies: false }
    }

    pub fn held_replies(&self) -> usize {
        self.held.borrow().len()
    }

    fn drops(&self) -> bool {
        self.world.0.random.borrow_mut().f64() < self.drop_rate.get()
    }

    /// Carries a request on whatever becomes of its sender.
    fn forward(
        &self,
        request: &Request<Value>,
        delay: Millis,
    ) -> impl Future<Output = Result<Reply>> + use<> {
        let (sender, outcome) = futures_channel::oneshot::channel();
        let Request { method, url, headers, body, is_write, write_id } = request;
        let (url, headers, body, write_id) = (url.clone(), headers.clone(), body.clone(), write_id.clone());
        let (request, device) =
            (Request { method, url, headers, body, is_write: *is_write, write_id }, self.clone());
        self.spawn(Box::pin(async move {
            device.sleep(delay).await;
            device.held.borrow_mut().extend(request.write_id.clone().map(|id| (id, None)));
            let outcome = device.world.send(&request).await;
            if let Some(id) = request.write_id {
                let is_intact = outcome.as_ref().is_ok_and(Reply::is_intact);
                device
                    .replied_to
                    .borrow_mut()
                    .extend(request.body.filter(|_| is_intact).map(|body| body.to_string()));
                device.held.borrow_mut().entry(id).and_modify(|held| *held = Some(outcome.clone()));
            }
            let _ = sender.send(outcome);
        }));
        async { outcome.await.unwrap() }
    }
}

impl Host for Device {
    type Json = Value;
    type Response = Reply;

    async fn send(&self, request: &Request<Value>) -> Result<Reply> {
        if !self.drops() {
            return self.forward(request, 0).await;
        }
        let delay = self.world.0.random.borrow_mut().u64(0..5_000);
        drop(self.forward(request, delay));
        Err(error!(Network, "The connection dropped.").may_have_run())
    }

    async fn collect(&self, write_id: &str) -> Result<Collected<Reply>> {
        loop {
            self.sleep(200).await;
            return match self.held.borrow().get(write_id).filter(|_| !self.loses_replies) {
                Some(None) => continue,
                _ if self.drops() => Err(error!(Network, "The connection dropped.")),
                None => Ok(Collected::Nothing),
                // A relay reads a reply to its end before it holds it.
                Some(Some(Ok(reply))) if reply.breaks => {
                    Ok(Collected::Failure(error!(Network, "The reply was cut short.").may_have_run()))
                }
                Some(Some(Ok(reply))) => Ok(Collected::Reply(reply.clone())),
                Some(Some(Err(error))) => Ok(Collected::Failure(error.clone())),
            };
        }
    }

    fn release(&self, write_id: &str) {
        self.held.borrow_mut().remove(write_id);
    }

    fn now(&self) -> Millis {
        self.world.now()
    }

    async fn sleep(&self, duration: Millis) {
        self.world.sleep(duration).await;
    }

    fn fill_random(&self, bytes: &mut [u8]) {
        self.world.fill_random(bytes);
    }

    fn spawn(&self, task: LocalFuture<'static, ()>) {
        self.world.spawn(task);
    }

    fn resolve_url(&self, url: &str, base: Option<&str>) -> Option<String> {
        self.world.resolve_url(url, base)
    }
}

/// One conversation's turns, kept as JSON. A process can die just before each write, or just after it.
#[derive(Clone)]
pub struct Disk {
    world: World,
    turns: Rc<RefCell<BTreeMap<String, String>>>,
    lock: Slots,
    pub forgets_sending: bool,
}

impl Disk {
    pub fn new(world: &World) -> Self {
        Self { world: world.clone(), turns: Rc::default(), lock: Slots::new(1), forgets_sending: false }
    }

    pub fn read(&self) -> History {
        self.turns.borrow().values().map(|text| serde_json::from_str(text).unwrap()).collect()
    }

    pub fn states(&self) -> Vec<State> {
        self.read().iter().map(|turn| turn.state.clone()).collect()
    }
}

impl Store for Disk {
    async fn history(&self) -> Result<History> {
        self.world.sleep(1).await;
        Ok(self.read())
    }

    async fn change(&self, change: &dyn Fn(&History) -> Option<Turn>) -> Result<bool> {
        self.world.sleep(1).await;
        let Some(turn) = change(&self.read()) else { return Ok(false) };
        if !(self.forgets_sending && turn.state == State::Sending) {
            self.turns.borrow_mut().insert(turn.message.id.clone(), serde_json::to_string(&turn).unwrap());
        }
        self.world.sleep(1).await;
        Ok(true)
    }

    async fn lock(&self) -> Box<dyn Any> {
        Box::new(self.lock.acquire(&self.world, Millis::MAX, &|| ()).await)
    }
}

/// What a process holds in memory. Clones share it.
#[derive(Clone)]
pub struct Process {
    device: Device,
    is_guest: bool,
    /// `None` stands for the sandbox's full key.
    pub key: Option<&'static str>,
    endue: Rc<RefCell<Option<Endue<Device>>>>,
    outage: Rc<Outage>,
}

impl Process {
    pub fn start(device: &Device) -> Self {
        Self {
            device: device.clone(),
            is_guest: false,
            key: None,
            endue: Rc::default(),
            outage: Rc::default(),
        }
    }

    pub fn open(&self, recipient: Recipient, disk: &Disk, policy: Policy) -> Conversation<Disk, Self> {
        let is_guest = !matches!(recipient, Recipient::Agent { .. });
        Conversation::new(recipient, disk.clone(), Self { is_guest, ..self.clone() }, policy)
    }

    fn auth(&self) -> Result<Auth<Value>> {
        if !self.is_guest {
            return Auth::api_key(self.key.unwrap_or("sk_sandbox"));
        }
        let identity = Identity::new(Rc::new(demo_key()), DEMO_DID, DEMO_KEY_ID)?;
        Ok(Auth::Credential(Rc::new(DidSignIn::new(self.device.clone(), identity, URL)?)))
    }
}

impl Connector for Process {
    type Host = Device;

    fn host(&self) -> &Device {
        &self.device
    }

    async fn endue(&self) -> Result<Endue<Device>> {
        if let Some(endue) = self.endue.borrow().clone() {
            return Ok(endue);
        }
        let config = Config { auth: self.auth()?, ..Config::new(URL) };
        let endue = Endue::connect(self.device.clone(), config).await?;
        Ok(self.endue.borrow_mut().get_or_insert(endue).clone())
    }

    fn sender(&self) -> Option<String> {
        self.key.map(Into::into)
    }

    async fn slot(&self) -> Box<dyn Any> {
        self.device.sleep(1).await;
        Box::new(())
    }

    fn outage(&self) -> &Outage {
        &self.outage
    }
}

pub fn agent(agent_id: &str) -> Recipient {
    Recipient::Agent { agent_id: agent_id.into() }
}

pub fn message(world: &World, text: &str) -> Message {
    Message { id: random_id(world), text: text.into(), ..Message::default() }
}
