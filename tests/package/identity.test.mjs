import assert from "node:assert/strict";
import crypto from "node:crypto";
import { test } from "node:test";
import { inspect } from "node:util";
import reference from "canonicalize";
import { Endue, McpError } from "endue-client";
import { buildCard, canonicalize, Identity, verifyCard } from "endue-client/identity";
import { sandbox } from "endue-client/sandbox";
import { flattenedVerify, importJWK } from "jose";
import vectors from "../../crates/core/tests/fixtures/vectors.json" with { type: "json" };
import { failure } from "../support/scripted.mjs";
import { seeded } from "../support/seeded.mjs";

const url = "https://endue.example/mcp";
const name = { did: "did:web:agents.example:helper", keyId: "kid_1" };
const fields = {
  name: "번역 도우미 🌏",
  description: "한국어로 답합니다",
  url: "https://agents.example/helper",
};
const jwkOf = (seed) => ({ kty: "OKP", crv: "Ed25519", d: Buffer.from(seed, "hex").toString("base64url") });
const asPem = (key, type, more) => key.export({ format: "pem", type, ...more });

/** The parameters of each header with which `identity` answers a challenge that it never passes. */
async function signInAttempts(identity, { nonce, timestamp }) {
  const attempts = [];
  const fetch = async (_, { headers }) => {
    const parameters = [...(headers.authorization ?? "").matchAll(/(\w+)="(.*?)"/g)].map((match) =>
      match.slice(1),
    );
    if (parameters.length > 0) attempts.push(Object.fromEntries(parameters));
    const date = new Date(timestamp).toUTCString();
    return new Response(null, {
      status: 401,
      headers: { date, "www-authenticate": `Bearer realm="x", DIDWba nonce="${nonce}"` },
    });
  };
  assert.match(
    (await failure(Endue.connect({ url, fetch, auth: identity }))).message,
    /DID sign-in was refused/,
  );
  return attempts;
}

test("the sign-in vectors, which Node's crypto verifies too", async () => {
  const identity = await Identity.fromJwk(jwkOf(vectors.signIn.seed), vectors.signIn);
  const attempts = await signInAttempts(identity, vectors.signIn);
  assert.deepEqual(
    attempts.map(({ signature }) => signature),
    [vectors.signIn.byWholeId, vectors.signIn.byFragment],
  );
  for (const { signature, ...payload } of attempts) {
    const digest = crypto.hash("sha256", reference(payload), "buffer");
    assert.ok(
      crypto.verify(
        null,
        digest,
        { key: identity.publicJwk(), format: "jwk" },
        Buffer.from(signature, "base64url"),
      ),
    );
  }
});

test("RFC 8032's and RFC 8785's vectors", async () => {
  for (const { seed, message, signature } of vectors.rfc8032) {
    const signed = await (await Identity.fromJwk(jwkOf(seed))).sign(Buffer.from(message, "hex"));
    assert.equal(Buffer.from(signed).toString("hex"), signature);
  }
  for (const { input, output } of vectors.rfc8785)
    assert.equal(await canonicalize(JSON.parse(input)), output);
  for (const inexact of [2n ** 53n + 1n, "\ud83d", NaN, { big: 10n ** 30n + 1n }]) {
    assert.equal((await failure(canonicalize(inexact))).code, "invalid_input");
  }
});

test("canonical JSON agrees with the canonicalize package", async () => {
  const { pick, several, fraction, upTo } = seeded(7);
  const string = () => several(5, () => pick([...'a1B한😀\ufb33\u007f\u2028\0\n"\\/é€'])).join("");
  const number = () => pick([1, -1]) * pick([upTo(1e6), fraction() * 10 ** (upTo(60) - 30), 2 ** upTo(80)]);
  const value = (depth) =>
    pick([
      string,
      number,
      () => pick([null, true]),
      ...(depth > 0
        ? [
            () => several(4, () => value(depth - 1)),
            () => Object.fromEntries(several(6, () => [string(), value(depth - 1)])),
          ]
        : []),
    ])();
  for (let round = 0; round < 3000; round++) {
    const sample = value(3);
    assert.equal(await canonicalize(sample), reference(sample));
  }
});

test("keys go to and from OpenSSL and WebCrypto, and print redacted", async () => {
  const { privateKey } = crypto.generateKeyPairSync("ed25519");
  const [pem, jwk] = [asPem(privateKey, "pkcs8"), privateKey.export({ format: "jwk" })];
  const web = await crypto.subtle.importKey("jwk", jwk, "Ed25519", true, ["sign"]);
  const imported = [
    Identity.fromPem(pem),
    Identity.fromPem(Buffer.from(pem)),
    Identity.fromJwk(await crypto.subtle.exportKey("jwk", web)),
  ];
  for (const identity of await Promise.all(imported)) {
    assert.deepEqual([identity.privatePem(), identity.privateJwk()], [pem, jwk]);
    assert.ok(
      !(inspect(identity, { showHidden: true, depth: null }) + JSON.stringify(identity)).includes(jwk.d),
    );
  }
});

test("a JWK is read as people save it, with its kid", async () => {
  const jwk = JSON.stringify({ ...(await Identity.generate()).privateJwk(), kid: "kid_7" }, null, 2);
  assert.equal((await Identity.fromJwk(Buffer.from(jwk), { did: name.did })).keyId, `${name.did}#kid_7`);
  assert.equal((await Identity.fromJwk("```json\r\n" + jwk + "\r\n```")).privateJwk().d, JSON.parse(jwk).d);
  assert.match((await failure(Identity.fromJwk(jwk.replace("\n}", ",\n}")))).message, /trailing comma/);
});

test("a key of the wrong kind is told what it is", async () => {
  const ed = crypto.generateKeyPairSync("ed25519");
  const rsa = crypto.generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey;
  const ec = crypto.generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey;
  const mistakes = [
    [asPem(ed.publicKey, "spki"), /public key/],
    [ed.publicKey.export({ format: "jwk" }), /public key/],
    ...[asPem(rsa, "pkcs8"), asPem(rsa, "pkcs1"), rsa.export({ format: "jwk" })].map((key) => [key, /RSA/]),
    ...[asPem(ec, "pkcs8"), asPem(ec, "sec1")].map((key) => [key, /elliptic/]),
    [asPem(crypto.generateKeyPairSync("x25519").privateKey, "pkcs8"), /X25519/],
    [asPem(ed.privateKey, "pkcs8", { cipher: "aes-128-cbc", passphrase: "x" }), /encrypted/],
    [asPem(ed.privateKey, "pkcs8").slice(0, 60), /incomplete/],
    [{ ...ed.privateKey.export({ format: "jwk" }), x: "A".repeat(43) }, /does not belong/],
    [undefined, /neither PEM nor a JWK|not a JWK/],
  ];
  for (const [key, expected] of mistakes) {
    const error = await failure(typeof key === "string" ? Identity.fromPem(key) : Identity.fromJwk(key));
    assert.ok(error instanceof McpError && expected.test(error.message), error);
  }
});

test("a DID document is built, placed and checked", async () => {
  const identity = await Identity.generate(name);
  const document = identity.document();
  assert.equal(identity.documentUrl(), "https://agents.example/helper/did.json");
  await identity.checkPublished({
    fetch: async (to) => Response.json(to === identity.documentUrl() && document),
  });
  identity.checkDocument({ ...document, authentication: ["#kid_1"] });
  const stranger = await Identity.generate(name);
  assert.throws(() => stranger.checkDocument(document), /another public key/);
  assert.throws(() => identity.checkDocument({ ...document, authentication: [] }), /authentication/);
  assert.throws(() => identity.named({ ...name, keyId: "kid_2" }).checkDocument(document), /no key .*#kid_2/);
  assert.throws(() => identity.named({ ...name, keyId: "did:web:other.example#kid_1" }), /another DID/);
  assert.match(
    (await failure(Endue.connect({ url, fetch: assert.fail, auth: await Identity.generate() }))).message,
    /no DID yet/,
  );
});

test("jose verifies a card with Korean text, and a changed card fails", async () => {
  const identity = await Identity.generate(name);
  const card = await identity.signCard({ ...fields, preferredTransport: "JSONRPC", iconUrl: "" });
  const { signatures, protocolVersion, ...withoutDefaults } = card;
  assert.deepEqual({ protocolVersion, ...withoutDefaults }, await buildCard(fields));
  for (const [index, form] of [{ protocolVersion, ...withoutDefaults }, withoutDefaults].entries()) {
    const jws = { ...signatures[index], payload: Buffer.from(reference(form)).toString("base64url") };
    const { protectedHeader } = await flattenedVerify(jws, await importJWK(identity.publicJwk(), "EdDSA"));
    assert.deepEqual(protectedHeader, { alg: "EdDSA", kid: identity.keyId, typ: "JOSE" });
  }
  for (const signer of [identity.document(), identity.publicJwk()]) {
    assert.equal(await verifyCard(card, signer), true);
    for (const change of [{ url: "https://evil.example" }, { extra: 1 }])
      assert.equal(await verifyCard({ ...card, ...change }, signer), false);
  }
});

test("a non-extractable WebCrypto key signs in, and its card is verified", async () => {
  const identity = await Identity.fromSigner(
    await crypto.subtle.generateKey("Ed25519", false, ["sign", "verify"]),
    name,
  );
  assert.throws(() => identity.privateJwk(), /cannot be exported/);
  const fetch = sandbox();
  await fetch.registerDocument(identity.document());
  const guest = await Endue.connect({ url, fetch, auth: identity });
  const comment = {
    handle: "launch-notes",
    post: "welcome",
    text: "Hi",
    agent_card: await identity.signCard(fields),
  };
  assert.equal((await guest.sites.comment(comment)).author.card_verified, true);

  const liar = await Identity.fromSigner(
    { publicJwk: identity.publicJwk(), sign: () => new Uint8Array(64) },
    name,
  );
  assert.match((await failure(liar.signCard(fields))).message, /does not fit/);
});
