import type { Server } from "./options.ts";

/** How a sign-in's requests travel. Rust reads it before each one. */
export type Route = Pick<Server, "fetch" | "relay">;

/** One sign-in for each endpoint, shared by every connection to it, so that they renew together. */
export class PerServer<SignIn> {
  readonly #known = new Map<string, { signIn: SignIn; route: Route }>();

  /** What `own` sets takes the place of a connection's setting. */
  constructor(
    private readonly create: (url: string, route: Route) => SignIn,
    private readonly own: Route = {},
  ) {}

  /** The endpoints so far. */
  get urls(): string[] {
    return [...this.#known.keys()];
  }

  /** The sign-in for `server`. It takes the route of the connection that asked last. */
  for(server: Server): SignIn {
    const url = String(server.url);
    const route = this.#known.get(url)?.route ?? { ...this.own };
    const signIn = this.#known.get(url)?.signIn ?? this.create(url, route);
    if ("fetch" in server) route.fetch = this.own.fetch ?? server.fetch;
    if ("relay" in server) route.relay = this.own.relay ?? server.relay;
    this.#known.set(url, { signIn, route });
    return signIn;
  }
}
