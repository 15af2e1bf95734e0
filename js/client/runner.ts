import { type Instantiate, load } from "#load";
import { McpError } from "./error.ts";

type ErrorFields = ConstructorParameters<typeof McpError>[0];

/** What Rust is handed for each call. The other end is `crates/binding/src/lib.rs`. */
export interface Task {
  resolve(value: unknown): void;
  fail(fields: ErrorFields): void;
  aborted?: true;
  untilAborted?: () => Promise<void>;
}

/** Loads one wasm module, and turns its calls into promises that always settle. */
export class Runner {
  readonly #pending = new Set<Task>();
  /** Signals with one listener each, however many calls share them. Node warns at eleven. */
  readonly #aborts = new WeakMap<AbortSignal, Set<() => void> & { listener?: () => void }>();
  #loaded = false;
  #crash?: ErrorFields;

  constructor(
    private readonly instantiate: Instantiate,
    private readonly onCrash: (listener: (cause: unknown) => void) => void,
  ) {}

  async load(): Promise<void> {
    if (this.#loaded) return;
    try {
      await load(this.instantiate);
    } catch (cause) {
      const advice = 'If a bundler left the .wasm file behind, import from "endue-client/inline".';
      throw new McpError({
        code: "internal",
        message: `The wasm module could not be loaded (${cause}). ${advice}`,
        cause,
      });
    }
    this.#loaded = true;
    this.onCrash((cause) => this.#crashed(cause));
  }

  /** Makes a call that does not wait. Rust throws its errors as plain fields. */
  now<T>(call: () => T): T {
    if (this.#crash) throw new McpError({ ...this.#crash, outcomeUnknown: false });
    try {
      return call();
    } catch (thrown) {
      if (thrown instanceof McpError) throw thrown;
      throw new McpError(thrown instanceof Error ? this.#crashed(thrown) : (thrown as ErrorFields));
    }
  }

  /** Makes a call that Rust settles later. */
  run<T>(start: (task: Task) => void, signal?: AbortSignal | null): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      if (signal && typeof signal.addEventListener !== "function") {
        throw new McpError({ code: "invalid_input", message: "signal must be an AbortSignal." });
      }
      if (signal?.aborted) throw signal.reason;
      let unwatch: (() => void) | undefined;
      const end = () => {
        this.#pending.delete(task);
        unwatch?.();
      };
      const task: Task = {
        resolve: (value) => (end(), resolve(value as T)),
        fail: (fields) => (end(), reject(new McpError(fields))),
      };
      this.now(() => start(task));
      this.#pending.add(task);
      if (!signal) return;
      let wake: (() => void) | undefined;
      task.untilAborted = () => new Promise((resolve) => (wake = resolve));
      unwatch = this.#watch(signal, () => {
        task.aborted = true;
        wake?.();
        end();
        reject(signal.reason);
      });
    });
  }

  #watch(signal: AbortSignal, onAbort: () => void): () => void {
    const watchers = this.#aborts.get(signal) ?? new Set();
    this.#aborts.set(signal, watchers);
    const listener = (this.#aborts.get(signal)!.listener ??= () => watchers.forEach((watcher) => watcher()));
    signal.addEventListener("abort", listener);
    watchers.add(onAbort);
    return () => {
      watchers.delete(onAbort);
      if (watchers.size === 0) signal.removeEventListener("abort", listener);
    };
  }

  /** After a trap the module's memory cannot be trusted, so every call fails from then on. */
  #crashed(cause: unknown): ErrorFields {
    const message = `endue-client stopped on a fault (${cause}). Please report it, and restart the program.`;
    const crash = (this.#crash ??= { code: "internal", message, cause, outcomeUnknown: true });
    this.#pending.forEach((task) => task.fail(crash));
    return crash;
  }
}
