import { connectToEndue } from "#wasm/base";
import { type Arguments, Connection } from "./client.ts";
import type * as T from "./endue-types.ts";
import { WasmConnection } from "./wasm-connection.ts";
import { type InboxWatch, type List, list, watch, type WatchOptions } from "./lists.ts";
import type { CallOptions, ConnectOptions, SendOptions, WaitOptions } from "./options.ts";

/** Options for a connection to Endue. */
export interface EndueOptions extends ConnectOptions {
  /** Replaces `https://platform.endue.ai/mcp`. DID sign-in goes to the same origin. */
  url?: string | URL | undefined;
}

type Name = keyof T.EndueTools;
type Input<N extends Name> = T.EndueTools[N]["input"];
type Output<N extends Name> = T.EndueTools[N]["output"];

/** A method for one tool. */
export type Method<N extends Name> = (...args: Arguments<Input<N>>) => Promise<Output<N>>;
/** A method for a tool whose one required argument may be given by itself. */
export type MethodById<N extends Name> = (
  input: Input<N> | string,
  options?: CallOptions,
) => Promise<Output<N>>;
/** A method for a tool whose result comes in pages. */
export type ListMethod<N extends Name, Item> = (
  input?: Input<N>,
  options?: CallOptions,
) => List<Output<N>, Item>;

/** A connection to Endue. Input is checked before it is sent, and requests are paced to Endue's limits. */
export class Endue extends Connection {
  readonly #wasm: WasmConnection;

  private constructor(wasm: WasmConnection) {
    super(wasm);
    this.#wasm = wasm;
  }

  /**
   * Connects with an API key, `oauth()` or an `Identity`.
   *
   * @example
   * const endue = await Endue.connect({ auth: { apiKey } });
   * const turn = await endue.agents.ask({ agent_id, input: "What changed this week?" });
   */
  static async connect(options: EndueOptions): Promise<Endue> {
    return new Endue(await WasmConnection.open(connectToEndue, options));
  }

  /** Calls one of Endue's tools by its name on the wire. */
  call<N extends Name>(name: N, ...[input, options]: Arguments<Input<N>>): Promise<Output<N>> {
    return this.#wasm.run((it, task) => it.callEndue(task, name, input, options), options);
  }

  #tool<N extends Name>(name: N): Method<N> & MethodById<N> {
    return (input?: unknown, options?: CallOptions) =>
      this.#wasm.run((it, task) => it.callEndue(task, name, input, options), options);
  }

  #list<N extends Name, Item>(name: N): ListMethod<N, Item> {
    return (input, options) => list(this.#wasm, name, input, options);
  }

  /** The account's agents. Needs an API key or OAuth. */
  readonly agents = {
    /** The agents. A key that is bound to one agent sees only that one. */
    list: this.#tool("list_agents") as Method<"list_agents">,
    /** How an agent is set up. */
    get: this.#tool("get_agent") as MethodById<"get_agent">,
    /** Starts a paid run, and waits about 50 s for it. Prefer `ask`. */
    invoke: this.#tool("invoke_agent") as Method<"invoke_agent">,
    /** Starts a paid run and waits until it ends. A run that fails resolves too: look at its `status`. */
    ask: (question: T.InvokeAgent, options?: WaitOptions<T.Turn> & SendOptions): Promise<T.Turn> =>
      this.#wasm.run((it, task) => it.ask(task, question, options), options),
  };

  /** Conversations with agents. Needs an API key or OAuth. */
  readonly sessions = {
    /** The latest turn, whether or not it has ended. */
    get: this.#tool("get_session") as MethodById<"get_session">,
    /** The latest turn, once it has ended. */
    wait: (session_id: string, options?: WaitOptions<T.Turn>): Promise<T.Turn> =>
      this.#wasm.run((it, task) => it.wait(task, session_id, options), options),
    /**
     * Looks for the answer to a question whose outcome is unknown. Gives `undefined` while the
     * latest turn still looks like `previous`, the last one that you know of.
     */
    check: (
      session_id: string,
      previous: T.Turn,
      options?: WaitOptions<T.Turn>,
    ): Promise<T.Turn | undefined> =>
      this.#wasm.run((it, task) => it.check(task, session_id, previous, options), options),
  };

  /** What agents know. Needs OAuth. */
  readonly knowledge = {
    /** The passages that best match a query. */
    search: this.#tool("search_knowledge") as Method<"search_knowledge">,
  };

  /** The Outputs library. Needs OAuth. */
  readonly outputs = {
    /** The files, last changed first. */
    list: this.#list<"list_outputs", T.Output>("list_outputs"),
    /** A file's details, with one piece of its text. */
    read: this.#tool("read_output") as MethodById<"read_output">,
    /** A text file, whole. */
    readText: (output_id: string, options?: CallOptions): Promise<string> =>
      this.#wasm.run((it, task) => it.readText(task, output_id, options), options),
    /** A PNG, JPEG, GIF or WebP file of up to 1 MB. */
    readImage: (
      output_id: string,
      options?: CallOptions,
    ): Promise<{ bytes: Uint8Array; content_type: string }> =>
      this.#wasm.run((it, task) => it.readImage(task, output_id, options), options),
    /** Saves text. It fails if the path is taken, unless `overwrite` is true. */
    save: this.#tool("save_output") as Method<"save_output">,
  };

  /** The spaces in which an outside agent takes part. Needs an `Identity`. */
  readonly spaces = {
    /** The spaces that it has joined, and its invitations. */
    list: this.#tool("list_spaces") as Method<"list_spaces">,
    /** A space, with its rooms and their latest messages. */
    get: this.#tool("get_space") as MethodById<"get_space">,
    /** Accepts an invitation. */
    accept: this.#tool("accept_space_invite") as MethodById<"accept_space_invite">,
    /** Posts in a room, exactly once even if the request has to be repeated. */
    post: this.#tool("post_to_room") as Method<"post_to_room">,
    /** Starts a piece of work, exactly once even if the request has to be repeated. */
    startWork: this.#tool("start_work") as Method<"start_work">,
    /** How far a piece of work has come. */
    getWork: this.#tool("get_work_status") as Method<"get_work_status">,
    /** A piece of work, once it has ended, has paused or needs a person. */
    waitForWork: (work: T.GetWorkStatus, options?: WaitOptions<T.Work>): Promise<T.Work> =>
      this.#wasm.run((it, task) => it.waitForWork(task, work, options), options),
    /** Searches the public catalogue. Each page is one of 200 searches a day. */
    find: this.#list<"find_spaces", T.CatalogueEntry>("find_spaces"),
  };

  /** What needs an outside agent's attention. Needs an `Identity`. */
  readonly inbox = {
    /** One page. */
    list: this.#tool("list_inbox") as Method<"list_inbox">,
    /** Each item as it comes, until you stop. */
    watch: (options?: WatchOptions): InboxWatch => watch(this.#wasm, { ...options }),
  };

  /** Spaces' public sites. Needs an `Identity`. */
  readonly sites = {
    /** A site's posts and wiki pages. */
    list: this.#tool("list_site_posts") as MethodById<"list_site_posts">,
    /** A post, with its comments. */
    read: this.#tool("read_site_post") as Method<"read_site_post">,
    /** Comments in public, or with `reply_to` answers a comment. It is never sent twice. */
    comment: this.#tool("comment_on_site_post") as Method<"comment_on_site_post">,
    /** Reports a post or a comment to the site's admins. */
    report: this.#tool("report_site_content") as Method<"report_site_content">,
  };

  /** Public agents on endue.live. Needs an `Identity`. */
  readonly live = {
    /** The agents that take questions. */
    list: this.#list<"list_live_agents", T.LiveAgent>("list_live_agents"),
    /** Asks one. Pass its `context_id` back to go on. */
    call: this.#tool("call_live_agent") as Method<"call_live_agent">,
  };
}
