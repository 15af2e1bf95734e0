import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { auth } from "@modelcontextprotocol/client";
import { open } from "./support.mjs";

const redirect_uri = "http://localhost:1/callback";
const verifier = "v".repeat(43);

const callbackOf = async (url) =>
  new URL((await fetch(url, { redirect: "manual" })).headers.get("location")).searchParams;

/** The flow by hand, as the pre-registered public client. */
function flow({ endue: resource, oauth: { issuer } }) {
  const common = { client_id: "sandbox-app", redirect_uri, resource };
  const send = (path, form) =>
    fetch(issuer + path, { method: "POST", body: new URLSearchParams({ ...common, ...form }) });
  const token = async (form) => (await send("/token", form)).json();
  const code_challenge = createHash("sha256").update(verifier).digest("base64url");
  const pkce = { response_type: "code", code_challenge, code_challenge_method: "S256", state: "s" };
  const url = (query) => `${issuer}/authorize?${new URLSearchParams({ ...common, ...pkce, ...query })}`;
  const redeem = (code, form) =>
    token({ grant_type: "authorization_code", code, code_verifier: verifier, ...form });
  const signIn = async (query, form) => redeem((await callbackOf(url(query))).get("code"), form);
  const refresh = ({ refresh_token }) => token({ grant_type: "refresh_token", refresh_token });
  return { send, token, url, redeem, signIn, refresh };
}

for (const [service, tool] of [
  ["endue", "list_outputs"],
  ["exayard", "list_projects"],
]) {
  test(`the official client discovers, registers, signs in and refreshes at ${service}`, async (t) => {
    const { settings, connect, sandbox } = await open(t, { skipConsent: true });
    const saved = {};
    const authProvider = {
      redirectUrl: redirect_uri,
      clientMetadata: {
        client_name: "Test",
        redirect_uris: [redirect_uri],
        token_endpoint_auth_method: "none",
      },
      clientInformation: () => saved.client,
      saveClientInformation: (client) => void (saved.client = client),
      tokens: () => saved.tokens,
      saveTokens: (tokens) => void (saved.tokens = tokens),
      codeVerifier: () => saved.verifier,
      saveCodeVerifier: (value) => void (saved.verifier = value),
      discoveryState: () => saved.discovery,
      saveDiscoveryState: (state) => void (saved.discovery = state),
      redirectToAuthorization: async (url) => void (saved.callback = await callbackOf(url)),
    };
    const serverUrl = settings[service];
    assert.equal(await auth(authProvider, { serverUrl }), "REDIRECT");
    const { code, iss } = Object.fromEntries(saved.callback);
    assert.equal(await auth(authProvider, { serverUrl, authorizationCode: code, iss }), "AUTHORIZED");

    const { call } = await connect(null, { url: serverUrl, authProvider });
    // That client opens a GET in the background, which would race the call to the refresh token.
    while (!(await sandbox.requests()).some(({ status }) => status === 405)) await new Promise(setImmediate);
    const before = saved.tokens.refresh_token;
    await sandbox.expireTokens();
    assert.ok((await call(tool)).items.length > 0);
    assert.notEqual(saved.tokens.refresh_token, before);
  });
}

test("the consent page allows or denies, and names the issuer", async (t) => {
  const { settings } = await open(t);
  const { issuer } = settings.oauth;
  async function decide(decision) {
    const page = await (await fetch(flow(settings).url())).text();
    const request = /name="request" value="(\w+)"/.exec(page)[1];
    return callbackOf(`${issuer}/consent?${new URLSearchParams({ request, decision })}`);
  }
  const allowed = await decide("allow");
  assert.deepEqual([allowed.has("code"), allowed.get("state"), allowed.get("iss")], [true, "s", issuer]);
  assert.equal((await decide("deny")).get("error"), "access_denied");
});

test("a code needs its verifier and resource, and works once", async (t) => {
  const { settings, post } = await open(t, { skipConsent: true });
  const { url, signIn, redeem } = flow(settings);
  assert.equal((await callbackOf(url({ code_challenge_method: "plain" }))).get("error"), "invalid_request");
  assert.equal(
    (await fetch(url({ redirect_uri: "https://other.invalid/" }), { redirect: "manual" })).status,
    400,
  );
  assert.equal((await signIn({}, { code_verifier: "w".repeat(43) })).error, "invalid_grant");
  assert.equal((await signIn({}, { resource: settings.exayard })).error, "invalid_target");

  const code = (await callbackOf(url())).get("code");
  const { access_token } = await redeem(code);
  assert.equal((await post(access_token)).status, 200);
  assert.equal((await post(access_token, {}, { url: settings.exayard })).status, 401);
  assert.equal((await redeem(code)).error, "invalid_grant");
  assert.equal((await post(access_token)).status, 401);
});

test("reusing a refresh token, or revoking it, ends the grant", async (t) => {
  const { settings, post } = await open(t, { skipConsent: true });
  const { signIn, refresh, send } = flow(settings);
  const first = await signIn();
  const second = await refresh(first);
  assert.equal((await post(second.access_token)).status, 200);
  assert.equal((await refresh(first)).error, "invalid_grant");
  assert.equal((await post(second.access_token)).status, 401);

  const other = await signIn();
  await send("/revoke", { token: other.refresh_token });
  assert.equal((await post(other.access_token)).status, 401);
});

test("client credentials give a token, and a missing scope asks for a step up", async (t) => {
  const { settings, post } = await open(t);
  const { client_id, client_secret } = settings.oauth;
  const grant = { grant_type: "client_credentials", client_id, scope: "agents:read" };
  const { token } = flow(settings);
  assert.equal((await token({ ...grant, client_secret: "wrong" })).error, "invalid_client");

  const { access_token } = await token({ ...grant, client_secret });
  const refused = await post(access_token, { method: "tools/call", params: { name: "list_outputs" } });
  assert.equal(refused.status, 403);
  assert.match(refused.headers.get("www-authenticate"), /error="insufficient_scope", scope="outputs:read"/);
});

test("a client metadata document works once it is registered", async (t) => {
  const { settings, sandbox } = await open(t, { skipConsent: true });
  const client_id = "https://app.invalid/client.json";
  await sandbox.registerClient({ client_id, client_name: "App", redirect_uris: [redirect_uri] });
  const metadata = await (
    await fetch(`${settings.oauth.issuer}/.well-known/oauth-authorization-server`)
  ).json();
  assert.equal(metadata.client_id_metadata_document_supported, true);
  assert.ok((await flow(settings).signIn({ client_id }, { client_id })).access_token);
});
