import { connectToExayard } from "#wasm/base";
import { type Arguments, Client } from "./client.ts";
import { WasmConnection } from "./wasm-connection.ts";
import type { CallOptions, ConnectOptions } from "./options.ts";
import type { AnyTools, Catalog, Open, Tool, ToolResult } from "./protocol.ts";

/** Options for a connection to Exayard. */
export interface ExayardOptions extends ConnectOptions {
  /** Replaces `https://api.exayard.com/mcp`. */
  url?: string | URL | undefined;
  /** The company to act in. A key that belongs to one company needs none. */
  organizationId?: string | undefined;
}

type ItemOf<Page> = Page extends { items: Array<infer Item> }
  ? Item
  : Page extends Array<infer Item>
    ? Item
    : Open;

/** A connection to Exayard. A result that it cut short has `truncated` and `hint`. */
export class Exayard<Tools extends Catalog<Tools> = AnyTools> extends Client<Tools> {
  readonly #wasm: WasmConnection;

  private constructor(wasm: WasmConnection) {
    super(wasm);
    this.#wasm = wasm;
  }

  /** Connects with an API key, a registered app's token as `apiKey`, or `oauth()`. */
  static async connect<Tools extends Catalog<Tools> = AnyTools>(
    options: ExayardOptions,
  ): Promise<Exayard<Tools>> {
    return new Exayard(await WasmConnection.open(connectToExayard, options));
  }

  /** Calls a tool. A result with `isError` rejects, with the code `tool`. */
  override call<Name extends keyof Tools & string>(
    name: Name,
    ...[args, options]: Arguments<Tools[Name]["input"]>
  ): Promise<ToolResult<Tools[Name]["output"]>> {
    return this.#wasm.run((it, task) => it.callExayard(task, name, args, options), options);
  }

  /** Acts in another company from now on, and gives the tools that it grants. */
  setOrganization(organizationId: string | undefined, options?: CallOptions): Promise<Tool[]> {
    return this.#wasm.run((it, task) => it.setOrganization(task, { id: organizationId }, options), options);
  }

  /** What Exayard advertises at `/.well-known/mcp.json`. */
  capabilities(options?: Pick<CallOptions, "signal">): Promise<Open> {
    return this.#wasm.run((it, task) => it.capabilities(task), options);
  }

  /** Every item of a list tool. A truncated page is asked for again with a smaller `limit`. */
  items<Name extends keyof Tools & string>(
    name: Name,
    ...[args, options]: Arguments<Tools[Name]["input"]>
  ): AsyncGenerator<ItemOf<Tools[Name]["output"]>, void> {
    return this.#wasm.iterate<ItemOf<Tools[Name]["output"]>>(
      (it) => it.openExayardList(String(name), args, options),
      options,
    );
  }
}
