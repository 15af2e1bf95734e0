import { initSync, OAuthClient, onCrash, type SignIn } from "#wasm/oauth";
import { McpError } from "./error.ts";
import { inIndexedDb, inMemory } from "./oauth-storage.ts";
import type { Credential, Fetch, Server } from "./options.ts";
import { PerServer } from "./per-server.ts";
import { Runner, type Task } from "./runner.ts";

export { McpError };

const runner = new Runner(initSync, onCrash);

/** Where sign-ins are kept: `sessionStorage`, or anything like it. The methods may be async. */
export interface OAuthStorage {
  getItem(key: string): string | null | undefined | Promise<string | null | undefined>;
  setItem(key: string, value: string): unknown;
  removeItem(key: string): unknown;
}

/** How to sign in. In a page, none of it is needed. */
export interface OAuthOptions {
  /** `client_credentials` signs in without a person, as a Worker must. */
  grant?: "authorization_code" | "client_credentials" | undefined;
  /** A client that was registered beforehand. Without one, the client registers itself. */
  clientId?: string | undefined;
  /** That client's secret. It is never stored. */
  clientSecret?: string | undefined;
  /** The only authorization server that may see that client. By default, the first that is used. */
  issuer?: string | undefined;
  /** The https address of a client metadata document, for servers that take one as a client id. */
  clientMetadataUrl?: string | undefined;
  /** The name that a consent page shows. */
  clientName?: string | undefined;
  /** The scopes to ask for, in place of all that the server lists. */
  scope?: string | undefined;
  /** Where the person is sent back to. In a page, the page's own address by default. */
  redirectUri?: string | URL | undefined;
  /**
   * Shows the person `url`, and gives the address that they came back with. By default a page
   * goes there itself, and completes the sign-in when it connects again after its return.
   */
  authorize?: ((url: string) => string | URL | void | Promise<string | URL | void>) | undefined;
  /** IndexedDB in a page, and memory elsewhere, by default. */
  storage?: OAuthStorage | undefined;
  /** Replaces the connection's `fetch` for the sign-in. */
  fetch?: Fetch | undefined;
  /** Replaces the connection's `relay` for the sign-in. `begin`, `finish` and `signOut` need it before any connection. */
  relay?: string | URL | undefined;
}

/** An `auth` option that signs in when a server asks for it. Each `url` is an MCP endpoint. */
export interface OAuth extends Credential {
  /** Begins a sign-in yourself, and gives the address to send the person to. */
  begin(url: string): Promise<string>;
  /** Completes it from the address that they came back with. False if none was waiting for that address. */
  finish(url: string, callbackUrl: string | URL): Promise<boolean>;
  /** Whether there are tokens. The server may still refuse them. */
  isSignedIn(url: string): Promise<boolean>;
  /** Revokes and forgets the tokens of one server, or of each that this object has been used with. */
  signOut(url?: string): Promise<void>;
}

/** Settles only if the person comes back by the Back button, since the page is gone otherwise. */
function leavePage(url: string): Promise<void> {
  location.assign(url);
  return new Promise((resolve) => addEventListener("pageshow", (event) => event.persisted && resolve()));
}

function cannotAsk(): never {
  const advice = "Give oauth() an `authorize` function, or call its begin() and finish().";
  throw new McpError({ code: "unauthorized", message: `The server asks a person to sign in. ${advice}` });
}

/** Keeps a used code out of the address bar, the history and bookmarks. */
function tidyAddress(): void {
  const address = new URL(location.href);
  for (const name of ["code", "state", "iss"]) address.searchParams.delete(name);
  history.replaceState(history.state, "", address);
}

/**
 * OAuth sign-in for any MCP server.
 *
 * @example
 * const exayard = await Exayard.connect({ auth: oauth() });
 */
export function oauth(given?: OAuthOptions): OAuth {
  const options = { ...given };
  const inPage = "document" in globalThis;
  const storage = options.storage ?? (inPage ? inIndexedDb : inMemory());
  const authorize = options.authorize ?? (inPage ? leavePage : cannotAsk);
  const settings = {
    ...options,
    redirectUri:
      options.redirectUri?.toString() ?? (inPage ? location.origin + location.pathname : undefined),
    authorize: async (url: string) => (await authorize(url))?.toString(),
  };
  let client: OAuthClient | undefined;
  const signIns = new PerServer(
    (url, route) => (client ??= new OAuthClient(settings, storage)).signInTo(url, route),
    { fetch: options.fetch, relay: options.relay?.toString() },
  );
  const returned = new Map<string, Promise<void>>();

  async function run<T>(server: Server, operation: (signIn: SignIn, task: Task) => void): Promise<T> {
    await runner.load();
    return runner.run((task) => operation(signIns.for(server), task), server.signal);
  }

  /** Completes the sign-in that this page has come back from, if it has. */
  async function onReturn(server: Server): Promise<void> {
    if (!inPage) return;
    const finishing =
      returned.get(server.url) ??
      run<boolean>({ ...server, signal: undefined }, (it, task) => it.finish(task, location.href)).then(
        (used) => void (used && tidyAddress()),
      );
    returned.set(
      server.url,
      finishing.catch(() => {}),
    );
    await finishing;
  }

  return {
    kind: "oauth",
    token: (server) => onReturn(server).then(() => run(server, (it, task) => it.token(task))),
    onUnauthorized: (refusal, server) => run<boolean>(server, (it, task) => it.onUnauthorized(task, refusal)),
    isRevealedBy: (text) =>
      !!options.clientSecret && options.clientSecret.length >= 8 && text.includes(options.clientSecret),
    begin: (url) => run({ url }, (it, task) => it.begin(task)),
    finish: (url, callbackUrl) => run({ url }, (it, task) => it.finish(task, String(callbackUrl))),
    isSignedIn: (url) => onReturn({ url }).then(() => run({ url }, (it, task) => it.isSignedIn(task))),
    async signOut(url) {
      await Promise.all(
        (url ? [url] : signIns.urls).map((each) => run({ url: each }, (it, task) => it.signOut(task))),
      );
    },
  };
}
