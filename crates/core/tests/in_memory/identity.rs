use std::rc::Rc;

use endue_core::endue::tools::ListSpaces;
use endue_core::identity::{Did, Identity, Key, Signer, canonicalize};
use endue_core::{Code, Host, Json};
use endue_sandbox::{KeyIdForm, Options};
use futures_executor::block_on;
use futures_util::future::try_join_all;
use serde_json::{Value, json};

use crate::world::{START, World, demo_key, run};

fn vectors(name: &str) -> Value {
    serde_json::from_str::<Value>(include_str!("../fixtures/vectors.json")).unwrap()[name].take()
}

fn bytes(hex: &Value) -> Vec<u8> {
    let pairs = hex.as_str().unwrap().as_bytes().chunks(2);
    pairs.map(|pair| u8::from_str_radix(str::from_utf8(pair).unwrap(), 16).unwrap()).collect()
}

fn key(vector: &Value) -> Key {
    Key::from_seed(&bytes(&vector["seed"]).try_into().unwrap())
}

fn sign_in_requests(world: &World) -> usize {
    world.0.sandbox.borrow().requests().filter(|exchange| exchange.path.ends_with("/anp/auth")).count()
}

#[test]
fn rfc_8032_vectors() {
    for vector in vectors("rfc8032").items() {
        assert_eq!(
            block_on(key(&vector).sign(&bytes(&vector["message"]))).unwrap().to_vec(),
            bytes(&vector["signature"])
        );
    }
}

#[test]
fn rfc_8785_vectors() {
    for vector in vectors("rfc8785").items() {
        assert_eq!(canonicalize(&vector["input"].parse().unwrap()).unwrap(), vector["output"]);
    }
    assert_eq!(
        canonicalize(&json!({ "n": [9_007_199_254_740_993_u64] })).unwrap_err().code,
        Code::InvalidInput
    );
}

#[test]
fn sign_in_vectors() {
    let vector = vectors("signIn");
    let text = |name| vector.text(name).unwrap();
    let identity = Identity::new(Rc::new(key(&vector)), &text("did"), &text("keyId")).unwrap();
    for (by_fragment, expected) in [(false, "byWholeId"), (true, "byFragment")] {
        let header = block_on(identity.authorization(&text("nonce"), START, by_fragment)).unwrap();
        assert!(header.ends_with(&format!("signature=\"{}\"", text(expected))), "{header}");
    }
}

#[test]
fn a_did_names_its_documents_address() {
    let url = |did| Did::parse(did).map(|did| did.document_url().to_owned()).ok();
    assert_eq!(url("did:web:a.test").unwrap(), "https://a.test/.well-known/did.json");
    assert_eq!(url(" did:wba:a.test%3A8443:user:b\n").unwrap(), "https://a.test:8443/user/b/did.json");
    for wrong in
        ["did:key:z6Mk", "did:web:", "did:web:a.test/b", "did:web:a.test:..", "did:web:a%2Fb", "did:web:a#k"]
    {
        assert_eq!(url(wrong), None, "{wrong}");
    }
}

#[test]
fn a_private_key_prints_redacted() {
    assert_eq!(format!("{:?}", demo_key()), "Key([redacted])");
}

#[test]
fn waiting_calls_share_one_sign_in_before_expiry_and_after_a_401() {
    run(Options { token_ms: 600_000, ..Options::default() }, async |world| {
        let guest = world.guest().await.unwrap();
        let five_calls = || try_join_all((0..5).map(|_| guest.list_spaces(ListSpaces {})));
        world.sleep(580_000).await;
        five_calls().await.unwrap();
        assert_eq!(
            (sign_in_requests(&world), world.count_status(401)),
            (4, 2),
            "only the challenges are 401s"
        );
        world.0.sandbox.borrow_mut().expire_tokens();
        five_calls().await.unwrap();
        assert_eq!(sign_in_requests(&world), 6);
    });
}

#[test]
fn a_wrong_clock_is_corrected_from_the_servers_date() {
    for hours in [-7, 7] {
        run(Options::default(), async move |world| {
            world.0.skew.set(hours * 3_600_000);
            world.guest().await.unwrap().list_spaces(ListSpaces {}).await.unwrap();
            assert_eq!(sign_in_requests(&world), 2);
        });
    }
}

#[test]
fn the_form_of_key_id_that_worked_is_remembered() {
    run(Options { key_id_form: KeyIdForm::Fragment, ..Options::default() }, async |world| {
        let guest = world.guest().await.unwrap();
        assert_eq!(sign_in_requests(&world), 4);
        world.0.sandbox.borrow_mut().expire_tokens();
        guest.list_spaces(ListSpaces {}).await.unwrap();
        assert_eq!(sign_in_requests(&world), 6);
    });
}

#[test]
fn without_a_challenge_it_stops_and_says_why() {
    run(Options { today: true, ..Options::default() }, async |world| {
        let error = world.guest().await.err().unwrap();
        assert!(error.message.contains("not enabled") && error.message.contains("CORS"), "{error}");
        assert_eq!((error.code, sign_in_requests(&world)), (Code::Unauthorized, 1));
    });
}
