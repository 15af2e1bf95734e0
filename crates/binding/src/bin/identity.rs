//! `endue-client/identity`.

#![cfg_attr(target_arch = "wasm32", no_main)]

use std::rc::Rc;

use endue_binding::{Data, Task, Text, UNDEFINED, run, thrown};
use endue_core::identity::{self, DidSignIn, Identity, Key, PublicKey, Signer, card};
use endue_core::json::{Bytes, Kind};
use endue_core::{Code, Json, LocalFuture, Result, error};
use endue_fetch::{Callback, Chunk, Fetch, JsJson};
use serde_json::Value;
use wasm_bindgen::prelude::*;
use zeroize::Zeroizing;

type Thrown<T> = std::result::Result<T, JsValue>;

/// A key, or the caller's signer, and its name if it has one yet.
#[wasm_bindgen]
#[derive(Clone)]
pub struct SigningKey {
    signer: Rc<dyn Signer>,
    key: Option<Rc<Key>>,
    /// The `kid` of the JWK that it was read from.
    kid: Option<String>,
    identity: Option<Identity>,
}

impl From<Key> for SigningKey {
    fn from(key: Key) -> Self {
        let key = Rc::new(key);
        Self { signer: key.clone(), key: Some(key), kid: None, identity: None }
    }
}

#[wasm_bindgen]
impl SigningKey {
    pub fn generate() -> Self {
        Key::generate(&Fetch::default()).into()
    }

    /// From a key file's text, or from a JWK.
    pub fn read(key: JsValue) -> Thrown<Self> {
        let text = Zeroizing::new(JsJson(key).to_plain_text());
        let kid = JsJson::string(text.trim_start_matches('\u{feff}')).parse().and_then(|jwk| jwk.text("kid"));
        Ok(Self { kid, ..thrown(Key::import(&text))?.into() })
    }

    /// From `{publicJwk, sign}`.
    pub fn borrow(signer: JsValue) -> Thrown<Self> {
        let signer = JsJson(signer);
        let public_key =
            thrown(PublicKey::from_jwk(&signer.field("publicJwk").unwrap_or(UNDEFINED).convert()))?;
        let sign = thrown(
            Callback::of(&signer, "sign").ok_or_else(|| error!(InvalidInput, "The signer has no sign().")),
        )?;
        Ok(Self { signer: Rc::new(ForeignSigner { public_key, sign }), key: None, kid: None, identity: None })
    }

    /// The same key under `{did, keyId}`.
    pub fn named(&self, name: JsValue) -> Thrown<Self> {
        let name = JsJson(name);
        let key_id =
            name.text("keyId").or(self.kid.clone()).unwrap_or_else(|| self.signer.public_key().thumbprint());
        let identity =
            thrown(Identity::new(self.signer.clone(), &name.text("did").unwrap_or_default(), &key_id))?;
        Ok(Self { identity: Some(identity), ..self.clone() })
    }

    #[wasm_bindgen(js_name = publicJwk)]
    pub fn public_jwk(&self) -> JsValue {
        self.signer.public_key().to_jwk().convert::<JsJson>().0
    }

    #[wasm_bindgen(js_name = privateJwk)]
    pub fn private_jwk(&self) -> Thrown<JsValue> {
        Ok(JsJson::string(&thrown(self.key())?.to_jwk()).parse().unwrap_or(UNDEFINED).0)
    }

    #[wasm_bindgen(js_name = privatePem, unchecked_return_type = "string")]
    pub fn private_pem(&self) -> Thrown<JsValue> {
        Ok(JsJson::string(&thrown(self.key())?.to_pem()).0)
    }

    #[wasm_bindgen(js_name = isRevealedBy)]
    pub fn is_revealed_by(&self, text: Text) -> bool {
        self.signer.is_revealed_by(&JsJson(text.into()).to_plain_text())
    }

    #[wasm_bindgen(js_name = keyId)]
    pub fn key_id(&self) -> Option<String> {
        self.identity.as_ref().map(Identity::key_id)
    }

    #[wasm_bindgen(js_name = documentUrl)]
    pub fn document_url(&self) -> Thrown<String> {
        Ok(thrown(self.identity())?.did().document_url().into())
    }

    pub fn document(&self) -> Thrown<JsValue> {
        Ok(thrown(self.identity())?.document().convert::<JsJson>().0)
    }

    #[wasm_bindgen(js_name = checkDocument)]
    pub fn check_document(&self, document: Data) -> Thrown<()> {
        thrown(
            self.identity().and_then(|identity| identity.check_document(&JsJson::from(document).convert())),
        )
    }

    pub fn sign(&self, task: Task, message: Vec<u8>) {
        let signer = self.signer.clone();
        run(task, Box::pin(async move { Ok(JsJson(Chunk::copy_of(&signer.sign(&message).await?).0)) }));
    }

    #[wasm_bindgen(js_name = signCard)]
    pub fn sign_card(&self, task: Task, card: JsValue) {
        let (identity, card) = (self.identity().cloned(), exact(&JsJson(card)));
        run(task, Box::pin(async move { Ok(identity?.sign_card(&card?).await?.convert()) }));
    }

    #[wasm_bindgen(js_name = checkPublished)]
    pub fn check_published(&self, task: Task, fetch: JsValue) {
        let identity = self.identity().cloned();
        run(
            task,
            Box::pin(
                async move { identity?.check_published(&Fetch::using(fetch)).await.map(|()| UNDEFINED) },
            ),
        );
    }

    #[wasm_bindgen(js_name = signInTo)]
    pub fn sign_in_to(&self, url: &str, route: JsValue) -> Thrown<SignIn> {
        let sign_in = DidSignIn::new(Fetch::routed(JsJson(route)), thrown(self.identity())?.clone(), url);
        thrown(sign_in).map(|sign_in| SignIn(Rc::new(sign_in)))
    }
}

impl SigningKey {
    fn key(&self) -> Result<&Key> {
        self.key.as_deref().ok_or_else(|| error!(InvalidInput, "A signer's private key cannot be exported."))
    }

    fn identity(&self) -> Result<&Identity> {
        let unnamed = || {
            error!(InvalidInput, "This identity has no DID yet. Give it one with named({{ did, keyId }}).")
        };
        self.identity.as_ref().ok_or_else(unnamed)
    }
}

/// An identity's sign-in to one endpoint.
#[wasm_bindgen]
pub struct SignIn(Rc<DidSignIn<Fetch>>);

#[wasm_bindgen]
impl SignIn {
    pub fn token(&self, task: Task) {
        endue_binding::token(task, self.0.clone());
    }

    #[wasm_bindgen(js_name = onUnauthorized)]
    pub fn on_unauthorized(&self, task: Task, refusal: Data) {
        endue_binding::on_unauthorized(task, self.0.clone(), refusal);
    }
}

#[wasm_bindgen]
pub fn canonicalize(value: JsValue) -> Thrown<String> {
    thrown(exact(&JsJson(value)).and_then(|value| identity::canonicalize(&value)))
}

#[wasm_bindgen(js_name = buildCard)]
pub fn build_card(fields: JsValue) -> Thrown<JsValue> {
    thrown(exact(&JsJson(fields)).and_then(|fields| card::build(&fields)))
        .map(|card| card.convert::<JsJson>().0)
}

#[wasm_bindgen(js_name = verifyCard)]
pub fn verify_card(card: JsValue, signer: JsValue) -> Thrown<bool> {
    thrown(exact(&JsJson(card)).and_then(|card| card::verify(&card, &JsJson(signer).convert())))
}

/// A value to be signed, which must not be mended on its way.
fn exact(value: &JsJson) -> Result<Value> {
    let parsed = serde_json::from_str(&value.to_json_text()).ok().filter(|_| has_only_doubles(value, 0));
    parsed.ok_or_else(|| {
        error!(
            InvalidInput,
            "The value cannot be signed exactly. It must be JSON of at most 127 levels, with no half \
             surrogate pair, no NaN or Infinity, and no bigint that a double would round."
        )
    })
}

fn has_only_doubles(value: &JsJson, depth: u8) -> bool {
    let is_double =
        |number: f64| number.is_finite() && JsJson::number(number).to_json_text() == value.to_json_text();
    let mut parts = value.keys().items().filter_map(|key| value.entry(&key)).chain(value.items());
    (value.kind() != Kind::Number || value.to_f64().is_some_and(is_double))
        && parts.all(|part| depth.checked_add(1).is_some_and(|depth| has_only_doubles(&part, depth)))
}

struct ForeignSigner {
    public_key: PublicKey,
    sign: Callback,
}

impl Signer for ForeignSigner {
    fn public_key(&self) -> PublicKey {
        self.public_key
    }

    fn sign<'a>(&'a self, message: &'a [u8]) -> LocalFuture<'a, Result<[u8; 64]>> {
        Box::pin(async move {
            let signed =
                self.sign.ask(&JsJson(Chunk::copy_of(message).0), &UNDEFINED, Code::Unauthorized).await?;
            let signature = Chunk(signed.0).to_vec();
            let signature =
                signature.try_into().ok().filter(|bytes: &[u8; 64]| self.public_key.verifies(message, bytes));
            signature
                .ok_or_else(|| error!(InvalidInput, "The signer's signature does not fit its publicJwk."))
        })
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {}
