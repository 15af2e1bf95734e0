/// <reference lib="esnext.disposable" preserve="true" />
import { connect as connectToServer } from "#wasm/base";
import { WasmConnection } from "./wasm-connection.ts";
import type { CallOptions, ConnectOptions } from "./options.ts";
import type * as Mcp from "./protocol.ts";

/** The arguments may be left out where a tool needs none. */
export type Arguments<Input, Options = CallOptions> = object extends Input
  ? [args?: Input, options?: Options]
  : Record<string, never> extends Input
    ? [args?: Input, options?: Options]
    : [args: Input, options?: Options];

/** What every connection can do. */
export class Connection implements AsyncDisposable {
  readonly #wasm: WasmConnection;

  /** @internal */
  constructor(wasm: WasmConnection) {
    this.#wasm = wasm;
  }

  /** The server's tools, from every page. Their annotations then decide what is repeated after a fault. */
  tools(options?: CallOptions): Promise<Mcp.Tool[]> {
    return this.#wasm.run((it, task) => it.tools(task, options), options);
  }

  /** What the handshake agreed. Pass it as `resume` to skip the next one. */
  snapshot(): Mcp.Snapshot {
    return this.#wasm.snapshot();
  }

  /** Rejects the calls under way with `closed`, and ends the server's session if it has one. */
  close(): Promise<void> {
    return this.#wasm.close();
  }

  /** Closes the connection at the end of an `await using` block. */
  declare [Symbol.asyncDispose]: () => Promise<void>;
}

// The second symbol is the one that compilers use where the runtime has none.
Object.defineProperty(Connection.prototype, Symbol.asyncDispose ?? Symbol.for("Symbol.asyncDispose"), {
  value: Connection.prototype.close,
});

/** A connection to any MCP server. `Tools` comes from `npx endue-client types`. */
export class Client<Tools extends Mcp.Catalog<Tools> = Mcp.AnyTools> extends Connection {
  readonly #wasm: WasmConnection;

  /** @internal */
  constructor(wasm: WasmConnection) {
    super(wasm);
    this.#wasm = wasm;
  }

  /** Calls a tool. A result with `isError` rejects, with the code `tool`. */
  call<Name extends keyof Tools & string>(
    name: Name,
    ...[args, options]: Arguments<Tools[Name]["input"]>
  ): Promise<Mcp.ToolResult<Tools[Name]["output"]>> {
    return this.#wasm.run((it, task) => it.call(task, name, args, options), options);
  }

  /** The server's prompts, from every page. */
  prompts(options?: CallOptions): Promise<Mcp.Prompt[]> {
    return this.#wasm.run((it, task) => it.prompts(task, options), options);
  }

  /** A prompt's messages. */
  prompt(name: string, args?: Record<string, string>, options?: CallOptions): Promise<Mcp.PromptResult> {
    return this.#wasm.run((it, task) => it.prompt(task, name, args, options), options);
  }

  /** The server's resources, from every page. */
  resources(options?: CallOptions): Promise<Mcp.Resource[]> {
    return this.#wasm.run((it, task) => it.resources(task, options), options);
  }

  /** The server's resource templates, from every page. */
  resourceTemplates(options?: CallOptions): Promise<Mcp.ResourceTemplate[]> {
    return this.#wasm.run((it, task) => it.resourceTemplates(task, options), options);
  }

  /** What a resource holds. */
  readResource(uri: string, options?: CallOptions): Promise<Mcp.ResourceResult> {
    return this.#wasm.run((it, task) => it.readResource(task, uri, options), options);
  }

  /** Suggestions for an argument of a prompt or a resource template. */
  complete(request: Mcp.CompletionRequest, options?: CallOptions): Promise<Mcp.Completion> {
    return this.#wasm.run((it, task) => it.complete(task, request, options), options);
  }

  /** Sends any other request and gives its `result`. It counts as a write, so it is not repeated if it may have run. */
  request(method: string, params?: object, options?: CallOptions): Promise<Mcp.Open> {
    return this.#wasm.run((it, task) => it.request(task, method, params, options), options);
  }
}

/**
 * Connects to an MCP server over Streamable HTTP.
 *
 * @example
 * const mcp = await connect("https://mcp.example/mcp", { auth: { apiKey } });
 * const { data } = await mcp.call("search", { query: "bolts" });
 */
export async function connect<Tools extends Mcp.Catalog<Tools> = Mcp.AnyTools>(
  url: string | URL,
  options?: ConnectOptions,
): Promise<Client<Tools>> {
  return new Client(await WasmConnection.open(connectToServer, { ...options, url }));
}
