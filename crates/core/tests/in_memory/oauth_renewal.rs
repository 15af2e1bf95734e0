//! OAuth after the first token: renewal, step-up, sign-out and the stored record.

use std::collections::BTreeSet;
use std::error::Error as _;

use endue_core::oauth::OAuthConfig;
use endue_core::{Code, Credential, Host, Millis};
use futures_lite::future::or;
use futures_util::future::join_all;
use serde_json::json;

use crate::signing_in::{Person, consenting, grants, read, token_requests, write};
use crate::world::run;

const TOKEN_LIFE: Millis = 3_600_000;

#[test]
fn a_token_is_renewed_in_its_last_minute_with_the_newest_refresh_token() {
    run(consenting(), async |world| {
        let person = Person::new(&world);
        let (_, client) = person.signed_in().await;
        let refusals = world.count_status(401);
        for round in 1..=3 {
            world.sleep(TOKEN_LIFE - 90_000).await;
            read(&client).await.unwrap();
            assert_eq!(grants(&world).len(), round);
            world.sleep(45_000).await;
            read(&client).await.unwrap();
            assert_eq!(grants(&world).len(), round + 1);
        }
        let used: BTreeSet<_> =
            token_requests(&world)[1..].iter().map(|form| form["refresh_token"].clone()).collect();
        assert_eq!((used.len(), person.consent_count(), world.count_status(401)), (3, 1, refusals));
    });
}

/// The sandbox revokes the whole grant if a refresh token is used twice.
#[test]
fn concurrent_calls_share_one_renewal() {
    run(consenting(), async |world| {
        let person = Person::new(&world);
        let (_, client) = person.signed_in().await;
        let burst =
            async || join_all((0..20).map(|_| read(&client))).await.into_iter().for_each(Result::unwrap);
        world.sleep(TOKEN_LIFE).await;
        burst().await;
        world.0.sandbox.borrow_mut().expire_tokens();
        burst().await;
        assert_eq!(grants(&world), ["authorization_code", "refresh_token", "refresh_token"]);
    });
}

#[test]
fn a_renewal_is_stored_even_if_its_caller_gives_up() {
    run(consenting(), async |world| {
        let person = Person::new(&world);
        let (_, client) = person.signed_in().await;
        world.sleep(TOKEN_LIFE).await;
        world.inject(json!({ "path": "/token", "delayMs": 10_000 }));
        or(async { panic!("{:?} came before the token", read(&client).await) }, world.sleep(5_000)).await;
        read(&client).await.unwrap();
        assert_eq!(grants(&world), ["authorization_code", "refresh_token"]);
    });
}

#[test]
fn a_lost_renewal_does_not_make_a_write_s_outcome_unknown() {
    run(consenting(), async |world| {
        let person = Person::new(&world);
        let (oauth, client) = person.signed_in().await;
        world.0.sandbox.borrow_mut().expire_tokens();
        world.inject(json!({ "path": "/token", "drop": true }));
        let error = write(&client).await.unwrap_err();
        assert_eq!((error.code, error.outcome_unknown), (Code::Network, false));
        assert!(oauth.is_signed_in().await.unwrap());
        write(&client).await.unwrap();
        assert_eq!((person.consent_count(), world.0.network.carried_out.borrow().len()), (1, 1));
    });
}

#[test]
fn a_refused_refresh_token_leads_to_a_new_consent() {
    run(consenting(), async |world| {
        let person = Person::new(&world);
        let (_, client) = person.signed_in().await;
        world.0.sandbox.borrow_mut().expire_tokens();
        world.inject(json!({ "path": "/token", "status": 400 }));
        read(&client).await.unwrap();
        assert_eq!(grants(&world), ["authorization_code", "refresh_token", "authorization_code"]);
    });
}

#[test]
fn step_up_asks_for_the_old_scope_with_the_new_and_writes_once() {
    run(consenting(), async |world| {
        let person = Person::new(&world);
        let oauth = person.oauth(OAuthConfig { scope: Some("read".into()), ..person.config() });
        write(&person.connect(&oauth).await.unwrap()).await.unwrap();
        let scopes: Vec<_> =
            person.consents.borrow().iter().map(|consent| consent["scope"].clone()).collect();
        assert_eq!(scopes, ["read offline_access", "read offline_access write"]);
        assert_eq!(world.0.network.carried_out.borrow().len(), 1);
    });
}

#[test]
fn without_a_handler_step_up_waits_for_the_next_sign_in() {
    run(consenting(), async |world| {
        let person = Person::new(&world);
        let oauth = person.oauth(OAuthConfig { scope: Some("read".into()), ..person.manual_config() });
        let sign_in = async || oauth.finish(&person.visit(&oauth.begin().await.unwrap())).await.unwrap();
        assert!(sign_in().await);
        let client = person.connect(&oauth).await.unwrap();
        let error = write(&client).await.unwrap_err();
        assert_eq!((error.code, error.outcome_unknown), (Code::Forbidden, false));
        assert!(sign_in().await);
        write(&client).await.unwrap();
    });
}

#[test]
fn signing_out_revokes_the_tokens() {
    run(consenting(), async |world| {
        let person = Person::new(&world);
        let (oauth, _) = person.signed_in().await;
        let copy = Person::new(&world);
        copy.storage.0.replace(person.storage.0.borrow().clone());

        oauth.sign_out().await.unwrap();
        assert_eq!(oauth.token().await.unwrap(), None);
        assert!(!person.stored().contains("sbx_"), "{}", person.stored());
        let with_old_tokens = copy.connect(&copy.oauth(copy.manual_config())).await;
        assert_eq!(with_old_tokens.err().unwrap().code, Code::Unauthorized);
    });
}

#[test]
fn signing_out_forgets_the_tokens_even_if_they_cannot_be_revoked() {
    run(consenting(), async |world| {
        let (oauth, _) = Person::new(&world).signed_in().await;
        world.inject(json!({ "path": "/revoke", "status": 503 }));
        let error = oauth.sign_out().await.unwrap_err();
        assert!(error.message.contains("did not revoke"), "{error}");
        assert!(error.source().unwrap().to_string().contains("HTTP 503"));
        assert!(!oauth.is_signed_in().await.unwrap());
    });
}

#[test]
fn a_newer_record_is_left_alone_and_a_damaged_one_is_replaced() {
    run(consenting(), async |world| {
        let person = Person::new(&world);
        let (oauth, client) = person.signed_in().await;
        let store =
            |text: &str| person.storage.0.borrow_mut().values_mut().for_each(|value| *value = text.into());

        let newer = r#"{"version":2,"tokens":"in another form"}"#;
        store(newer);
        for outcome in [read(&client).await, oauth.sign_out().await, oauth.begin().await.map(drop)] {
            assert!(outcome.unwrap_err().message.contains("newer version"));
        }
        assert_eq!(person.stored(), newer);

        store(r#"{"version":1,"tok"#);
        read(&client).await.unwrap();
        assert_eq!(person.consent_count(), 2);
    });
}
