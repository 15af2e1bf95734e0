//! What people paste or import: keys, DIDs, site addresses, agent cards and DID documents.
#![no_main]

use std::rc::Rc;

use endue_core::endue::links;
use endue_core::identity::{Did, Identity, Key, Signer, canonicalize, card};
use endue_core::{ApiKey, KeyHeader};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(key) = Key::import(text) {
        for exported in [key.to_pem(), key.to_jwk()] {
            assert_eq!(Key::import(&exported).unwrap().public_key(), key.public_key());
        }
    }
    if let Ok(key) = ApiKey::new(text, KeyHeader::Bearer) {
        assert!(key.expose().bytes().all(|byte| byte.is_ascii_graphic()));
    }
    if let Ok(did) = Did::parse(text) {
        assert!(
            !did.document_url().contains(['@', '?', '#', '\\', ' ']) && !did.document_url().contains("/../")
        );
    }
    if let Some((handle, _)) = links::parse_site(text) {
        assert!(links::site(&handle).is_some());
    }

    let Ok((fields, document)) = serde_json::from_str::<(Value, Value)>(text) else { return };
    let identity = Identity::new(Rc::new(Key::from_seed(&[0; 32])), "did:web:a.test", "k").unwrap();
    identity.check_document(&document).ok();
    card::verify(&fields, &document).ok();
    if let Ok(canonical) = canonicalize(&fields) {
        serde_json::from_str::<Value>(&canonical).unwrap();
    }
    if card::build(&fields).is_ok() {
        endue_fuzz::Scripted::default().run(async {
            if let Ok(signed) = identity.sign_card(&fields).await {
                assert!(card::verify(&signed, &identity.document()).unwrap());
            }
        });
    }
});
