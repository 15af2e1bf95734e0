//! A host whose clock jumps to the next timer whenever every task is waiting.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::{Poll, Waker};

use endue_core::endue::Endue;
use endue_core::endue::tools::InvokeAgent;
use endue_core::host::Request;
use endue_core::identity::{DidSignIn, Identity, Key};
use endue_core::{Auth, Config, Host, LocalFuture, Millis, Result};
use endue_sandbox::{DEMO_DID, DEMO_KEY_ID, Exchange, Options, Sandbox};
use futures_executor::{LocalPool, LocalSpawner};
use futures_util::task::LocalSpawnExt;
use serde_json::Value;

use crate::network::{Network, Reply};

pub const URL: &str = "https://endue.test/mcp";
pub const EXAYARD_URL: &str = "https://exayard.test/mcp";
/// The sandbox's authorization server.
pub const ISSUER: &str = "https://auth.sandbox.example";
pub const START: Millis = 1_767_225_600_000;
pub const QUICK_AGENT: &str = "ag_01K5ANDB0X0000000000000001";
pub const SLOW_AGENT: &str = "ag_01K5ANDB0X0000000000000002";
pub const APPROVAL_AGENT: &str = "ag_01K5ANDB0X0000000000000003";
const LONGEST_TEST: Millis = 10 * 24 * 3_600_000;

#[derive(Clone)]
pub struct World(pub Rc<State>);

pub struct State {
    pub sandbox: RefCell<Sandbox>,
    pub network: Network,
    pub random: RefCell<fastrand::Rng>,
    /// How far the client's clock is ahead of the server's.
    pub skew: Cell<i64>,
    pub time: Cell<Millis>,
    timers: RefCell<BTreeMap<(Millis, u64), Waker>>,
    timers_made: Cell<u64>,
    spawner: LocalSpawner,
}

/// Runs `test` to its end, and fails if it is left pending with no timer to wake it.
pub fn run<T: 'static>(options: Options, test: impl AsyncFnOnce(World) -> T + 'static) -> T {
    let mut pool = LocalPool::new();
    let world = World(Rc::new(State {
        random: RefCell::new(fastrand::Rng::with_seed(options.seed)),
        sandbox: RefCell::new(Sandbox::new(options, START)),
        network: Network::default(),
        skew: Cell::new(0),
        time: Cell::new(START),
        timers: RefCell::default(),
        timers_made: Cell::new(0),
        spawner: pool.spawner(),
    }));
    let outcome = Rc::new(RefCell::new(None));
    let (slot, inner) = (outcome.clone(), world.clone());
    world.spawn(Box::pin(async move { drop(slot.replace(Some(test(inner).await))) }));
    loop {
        pool.run_until_stalled();
        if let Some(outcome) = outcome.take() {
            return outcome;
        }
        let ((due, _), waker) = world.0.timers.borrow_mut().pop_first().expect("a call was left pending");
        assert!(due < START + LONGEST_TEST, "a call never ends");
        world.0.time.set(due);
        waker.wake();
    }
}

pub fn question(agent_id: &str, input: &str) -> InvokeAgent {
    InvokeAgent { agent_id: agent_id.into(), input: input.into(), session_id: None }
}

pub fn demo_key() -> Key {
    Key::from_seed(&std::array::from_fn(|index| index as u8))
}

impl World {
    pub async fn connect(&self, key: &str) -> Result<Endue<World>> {
        Endue::connect(self.clone(), Config { auth: Auth::api_key(key)?, ..Config::new(URL) }).await
    }

    pub async fn owner(&self) -> Endue<World> {
        self.connect("sk_sandbox").await.unwrap()
    }

    pub async fn guest(&self) -> Result<Endue<World>> {
        let identity = Identity::new(Rc::new(demo_key()), DEMO_DID, DEMO_KEY_ID)?;
        let auth = Auth::Credential(Rc::new(DidSignIn::new(self.clone(), identity, URL)?));
        Endue::connect(self.clone(), Config { auth, ..Config::new(URL) }).await
    }

    pub fn elapsed(&self) -> Millis {
        self.0.time.get() - START
    }

    pub fn inject(&self, fault: Value) {
        self.0.sandbox.borrow_mut().inject(serde_json::from_value(fault).unwrap());
    }

    pub fn mention(&self, text: &str) {
        self.0.sandbox.borrow_mut().mention(DEMO_DID, text, self.0.time.get());
    }

    pub fn runs(&self) -> Vec<String> {
        self.0.sandbox.borrow().runs().iter().map(|run| run.input.clone()).collect()
    }

    /// The requests that the sandbox has received at `path`, oldest first.
    pub fn requests_to(&self, path: &str) -> Vec<Exchange> {
        self.0.sandbox.borrow().requests().filter(|exchange| exchange.path == path).cloned().collect()
    }

    pub fn count_status(&self, status: u16) -> usize {
        self.0.sandbox.borrow().requests().filter(|exchange| exchange.status == Some(status)).count()
    }

    /// When each call of `tool` arrived, counted from the start.
    pub fn arrivals(&self, tool: &str) -> Vec<Millis> {
        let sandbox = self.0.sandbox.borrow();
        sandbox
            .requests()
            .filter(|exchange| exchange.tool.as_deref() == Some(tool))
            .map(|exchange| exchange.at - START)
            .collect()
    }

    pub fn pending_timers(&self) -> usize {
        self.0.timers.borrow().len()
    }
}

struct Timer<'a>(&'a State, (Millis, u64));

impl Drop for Timer<'_> {
    fn drop(&mut self) {
        self.0.timers.borrow_mut().remove(&self.1);
    }
}

impl Host for World {
    type Json = Value;
    type Response = Reply;

    async fn send(&self, request: &Request<Value>) -> Result<Reply> {
        self.0.network.carry(self, request).await
    }

    fn now(&self) -> Millis {
        self.0.time.get().saturating_add_signed(self.0.skew.get())
    }

    async fn sleep(&self, duration: Millis) {
        let state = &*self.0;
        let timer = Timer(
            state,
            (state.time.get() + duration, state.timers_made.replace(state.timers_made.get() + 1)),
        );
        poll_fn(|context| {
            if state.time.get() >= timer.1.0 {
                return Poll::Ready(());
            }
            state.timers.borrow_mut().insert(timer.1, context.waker().clone());
            Poll::Pending
        })
        .await;
    }

    fn fill_random(&self, bytes: &mut [u8]) {
        self.0.random.borrow_mut().fill(bytes);
    }

    fn spawn(&self, task: LocalFuture<'static, ()>) {
        // Fails only while the pool is being dropped.
        let _ = self.0.spawner.spawn_local(task);
    }

    /// The tests' URLs are all absolute and normal already.
    fn resolve_url(&self, url: &str, _base: Option<&str>) -> Option<String> {
        url.contains("://").then(|| url.into())
    }
}
