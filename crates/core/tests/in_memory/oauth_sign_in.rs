//! OAuth up to the first token: discovery, registration, consent and client credentials.

use std::error::Error as _;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use endue_core::oauth::{Grant, OAuth, OAuthConfig, is_not_offered};
use endue_core::{Code, Error, Host};
use endue_sandbox::Options;
use futures_util::future::join_all;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::signing_in::{Person, REDIRECT_URI, consenting, grants, query_of, read, token_requests};
use crate::world::{EXAYARD_URL, ISSUER, URL, run};

fn service_config(person: &Person, secret: &str) -> OAuthConfig {
    OAuthConfig {
        grant: Grant::ClientCredentials,
        client_id: Some("sandbox-service".into()),
        client_secret: Some(secret.into()),
        ..OAuthConfig::new(person.storage.clone())
    }
}

#[test]
fn discovery_follows_the_server_to_its_issuer() {
    run(consenting(), async |world| {
        let person = Person::new(&world);
        let endpoints = person.oauth(person.config()).endpoints().await.unwrap();
        let endpoints: Vec<_> = endpoints.iter().map(|url| url.expose()).collect();
        assert_eq!(endpoints, ["", "/token", "/register", "/revoke"].map(|path| format!("{ISSUER}{path}")));
        assert_eq!(person.stored(), "");
    });
}

#[test]
fn discovery_tries_the_root_when_the_path_has_no_metadata() {
    run(consenting(), async |world| {
        world.inject(json!({ "path": "/.well-known/oauth-protected-resource/mcp", "status": 404 }));
        let person = Person::new(&world);
        assert_eq!(person.oauth(person.config()).endpoints().await.unwrap()[0].origin(), ISSUER);
        assert_eq!(world.requests_to("/.well-known/oauth-protected-resource").len(), 1);
    });
}

#[test]
fn a_server_without_oauth_is_told_from_one_that_is_down() {
    run(Options { today: true, ..consenting() }, async |world| {
        let oauth = OAuth::new(world.clone(), URL, Person::new(&world).config()).unwrap();
        let absent = oauth.endpoints().await.unwrap_err();
        assert!(is_not_offered(&absent) && absent.code == Code::Unauthorized, "{absent}");

        world.inject(json!({ "status": 503, "times": 20 }));
        let down = oauth.endpoints().await.unwrap_err();
        assert!(!is_not_offered(&down) && down.code == Code::Http, "{down}");
        assert_eq!(down.source().unwrap().downcast_ref::<Error>().unwrap().status, Some(503));
    });
}

#[test]
fn a_person_signs_in_with_pkce_when_the_server_asks() {
    run(consenting(), async |world| {
        let person = Person::new(&world);
        let (oauth, client) = person.signed_in().await;
        read(&client).await.unwrap();
        assert!(oauth.is_signed_in().await.unwrap());

        let [consent] = person.consents.take().try_into().unwrap();
        let [redemption] = token_requests(&world).try_into().unwrap();
        let challenge = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&redemption["code_verifier"]));
        assert_eq!((&*consent["code_challenge_method"], &consent["code_challenge"]), ("S256", &challenge));
        assert_eq!(consent["scope"], "read write offline_access");
        for form in [consent, redemption] {
            assert_eq!((&*form["resource"], &*form["redirect_uri"]), (EXAYARD_URL, REDIRECT_URI));
        }
    });
}

#[test]
fn calls_that_are_refused_together_share_one_consent() {
    run(consenting(), async |world| {
        let person = Person::new(&world);
        let oauth = person.oauth(person.config());
        let clients = join_all((0..10).map(|_| person.connect(&oauth))).await;
        assert!(clients.iter().all(Result::is_ok));
        assert_eq!((person.consent_count(), world.requests_to("/register").len()), (1, 1));
    });
}

#[test]
fn a_client_registers_once_for_each_redirect_uri() {
    run(consenting(), async |world| {
        let person = Person::new(&world);
        let client_id =
            async |config| query_of(&person.oauth(config).begin().await.unwrap())["client_id"].clone();
        let first = client_id(person.config()).await;
        assert_eq!(client_id(person.config()).await, first);
        let moved = OAuthConfig { redirect_uri: Some("http://localhost:4000/".into()), ..person.config() };
        assert_ne!(client_id(moved).await, first);
        assert_eq!(world.requests_to("/register").len(), 2);
    });
}

#[test]
fn a_known_client_or_a_metadata_document_needs_no_registration() {
    run(consenting(), async |world| {
        let document = "https://app.test/client.json";
        let metadata = json!({ "client_id": document, "redirect_uris": [REDIRECT_URI] });
        world.0.sandbox.borrow_mut().register_client(&metadata).unwrap();
        for (client_id, expected) in [(Some("sandbox-app"), "sandbox-app"), (None, document)] {
            let person = Person::new(&world);
            let client_metadata_url = Some(document.into());
            let config =
                OAuthConfig { client_id: client_id.map(Into::into), client_metadata_url, ..person.config() };
            person.connect(&person.oauth(config)).await.unwrap();
            assert_eq!(person.consents.borrow()[0]["client_id"], expected);
        }
        assert_eq!(world.requests_to("/register").len(), 0);
    });
}

#[test]
fn a_sign_in_is_finished_by_the_page_that_loads_next_and_only_once() {
    run(consenting(), async |world| {
        let person = Person::new(&world);
        let page = || person.oauth(person.manual_config());
        assert_eq!(person.connect(&page()).await.err().unwrap().code, Code::Unauthorized);

        let callback = person.visit(&page().begin().await.unwrap());
        assert!(page().finish(&callback).await.unwrap());
        assert!(!page().finish(&callback).await.unwrap());
        assert_eq!(grants(&world), ["authorization_code"]);
        read(&person.connect(&page()).await.unwrap()).await.unwrap();
    });
}

#[test]
fn a_callback_that_does_not_fit_is_not_redeemed() {
    let changes = [
        ("state=", "state=other", Ok(false)),
        ("iss=https", "iss=http", Err(Code::Unauthorized)),
        ("iss=", "unused=", Err(Code::Unauthorized)),
        ("code=", "error=access_denied&code=", Err(Code::Unauthorized)),
    ];
    for (from, to, expected) in changes {
        run(consenting(), async move |world| {
            let person = Person::new(&world);
            let oauth = person.oauth(person.manual_config());
            let callback = person.visit(&oauth.begin().await.unwrap()).replace(from, to);
            assert_eq!(oauth.finish(&callback).await.map_err(|error| error.code), expected, "{to}");
            assert!(grants(&world).is_empty() && !oauth.is_signed_in().await.unwrap());
        });
    }
}

#[test]
fn client_credentials_need_no_person_and_store_no_secret() {
    run(consenting(), async |world| {
        let person = Person::new(&world);
        let client = person.connect(&person.oauth(service_config(&person, "sandbox-secret"))).await.unwrap();
        world.sleep(2 * 3_600_000).await;
        read(&client).await.unwrap();
        assert_eq!(grants(&world), ["client_credentials"; 2]);
        assert!(person.stored().contains("sbx_at_") && !person.stored().contains("sandbox-secret"));
    });
}

#[test]
fn a_wrong_client_secret_is_tried_once() {
    run(consenting(), async |world| {
        let person = Person::new(&world);
        let error = person.connect(&person.oauth(service_config(&person, "mistyped"))).await.err().unwrap();
        assert_eq!((error.code, error.outcome_unknown, grants(&world).len()), (Code::Unauthorized, false, 1));
    });
}

#[test]
fn a_client_secret_goes_to_no_other_issuer() {
    run(consenting(), async |world| {
        let person = Person::new(&world);
        let config = OAuthConfig {
            issuer: Some("https://own.test".into()),
            ..service_config(&person, "sandbox-secret")
        };
        let error = person.connect(&person.oauth(config)).await.err().unwrap();
        assert!(error.message.contains("belongs to https://own.test"), "{error}");
        assert!(grants(&world).is_empty());
    });
}
