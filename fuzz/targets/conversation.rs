//! Whole workflows against any sequence of statuses, headers and bodies. This reaches the readers of event
//! streams, JSON-RPC, challenges, rate-limit headers, pages, OAuth metadata and sign-in replies.
//!
//! The first byte chooses the workflow, the second the size of chunks, and the rest is the server's script.
#![no_main]

use std::rc::Rc;

use endue_core::endue::{Endue, Untyped, WaitOptions, tools};
use endue_core::exayard::Exayard;
use endue_core::identity::{DidSignIn, Identity, Key};
use endue_core::mcp::List;
use endue_core::oauth::{Grant, OAuth, OAuthConfig};
use endue_core::{Auth, CallOptions, Client, Code, Config, Result};
use endue_fuzz::Scripted;
use serde_json::{Value, json};

const URL: &str = "https://a.test/mcp";
const KEY: &str = "sk_planted_secret";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [workflow, chunk_size, script @ ..] = input else { return };
    let host = Scripted::new(script, usize::from(*chunk_size) + 1);
    host.run(async {
        if let Err(error) = perform(&host, workflow % 8).await {
            // What a server says in a successful reply is the caller's data, and is passed on as it is.
            let is_a_refusal =
                !matches!(error.code, Code::InvalidResponse | Code::InvalidInput | Code::TooLarge);
            let leaks = workflow % 8 < 5 && is_a_refusal && format!("{error:?}").contains(KEY);
            assert!(!leaks, "the key is in {error:?}");
        }
    });
    assert!(host.writes_taken() <= 1, "a write that may have run was sent again");
});

async fn perform(host: &Scripted, workflow: u8) -> Result<()> {
    let auth = match workflow {
        0..5 => Auth::api_key(KEY)?,
        5 => {
            let identity = Identity::new(Rc::new(Key::from_seed(&[0; 32])), "did:web:a.test", "k")?;
            Auth::Credential(Rc::new(DidSignIn::new(host.clone(), identity, URL)?))
        }
        _ => Auth::Credential(Rc::new(OAuth::new(host.clone(), URL, oauth(host, workflow == 6))?)),
    };
    let config = Config::<Value> { auth, on_trace: Some(Rc::new(drop)), ..Config::new(URL) };
    let (host, options) = (host.clone(), &CallOptions::default());
    match workflow {
        1 => {
            let question = Untyped(json!({ "agent_id": "a", "input": "b" }));
            Endue::connect(host, config).await?.ask(question, &WaitOptions::default()).await.map(drop)
        }
        2 => Endue::connect(host, config).await?.read_text("o", options).await.map(drop),
        3 => Exayard::connect(host, config, None)
            .await?
            .pages("list_x", json!({}), options)
            .all()
            .await
            .map(drop),
        4 | 5 => {
            let endue = Endue::connect(host, config).await?;
            let mut inbox = endue.watch_inbox(tools::ListInbox::default())?;
            while inbox.next_waiting(options).await?.is_some() {
                inbox = endue.resume_inbox(&inbox.checkpoint())?;
            }
            endue.pages(tools::ListOutputs::default(), options)?.all().await.map(drop)
        }
        _ => {
            let client = Client::connect(host, config).await?;
            client.list(List::Tools, options).await?;
            client.call("t", json!({ "a": "é" }), options).await.map(drop)
        }
    }
}

fn oauth(host: &Scripted, is_machine: bool) -> OAuthConfig {
    let config = OAuthConfig::new(Rc::new(host.clone()));
    if is_machine {
        let (client_id, client_secret) = (Some("id".into()), Some("secret".into()));
        return OAuthConfig { grant: Grant::ClientCredentials, client_id, client_secret, ..config };
    }
    let callback = format!("https://app.test/?code=c&state={}", "0".repeat(32));
    OAuthConfig {
        redirect_uri: Some("https://app.test/".into()),
        authorize: Some(Rc::new(move |_| Box::pin(std::future::ready(Ok(Some(callback.clone())))))),
        ..config
    }
}
