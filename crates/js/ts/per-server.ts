import type { Fetch, Server } from "./options.ts";

/** One sign-in for each endpoint, shared by every connection to it, so that they renew together. */
export class PerServer<SignIn> {
  readonly #known = new Map<string, { signIn: SignIn; fetch: Fetch | undefined }>();

  constructor(private readonly create: (url: string, fetch: Fetch) => SignIn) {}

  /** The endpoints so far. */
  get urls(): string[] {
    return [...this.#known.keys()];
  }

  /** The sign-in for `server`. It uses the `fetch` of the connection that asked last. */
  for(server: Server): SignIn {
    const url = String(server.url);
    const known = this.#known.get(url) ?? {
      fetch: undefined,
      signIn: this.create(url, (to, init) => (this.#known.get(url)?.fetch ?? fetch)(to, init)),
    };
    if ("fetch" in server) known.fetch = server.fetch;
    this.#known.set(url, known);
    return known.signIn;
  }
}
