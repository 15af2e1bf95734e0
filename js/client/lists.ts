import type { InboxItem, ListInbox } from "./endue-types.ts";
import type { OpenList, WasmConnection } from "./wasm-connection.ts";
import type { CallOptions } from "./options.ts";

/** Await it for one page, or iterate it for every item. Nothing is sent until you do either. */
export type List<Page, Item> = Promise<Page> & AsyncIterable<Item>;

/** @internal */
export function list<Page, Item>(
  wasm: WasmConnection,
  tool: string,
  input: unknown,
  options?: CallOptions,
): List<Page, Item> {
  let page: Promise<Page> | undefined;
  const fetched = () =>
    (page ??= wasm.run<Page>((it, task) => it.callEndue(task, tool, input, options), options));
  return {
    // oxlint-disable-next-line no-thenable -- being awaitable is its purpose
    then: (onPage, onError) => fetched().then(onPage, onError),
    catch: (onError) => fetched().catch(onError),
    finally: (onEnd) => fetched().finally(onEnd),
    [Symbol.toStringTag]: "List",
    [Symbol.asyncIterator]: () => wasm.iterate<Item>((it) => it.openEndueList(tool, input, options), options),
  };
}

/** A position in the inbox, as plain JSON. */
export interface Checkpoint {
  version: number;
  since: string;
  seen: string[];
  space_id?: string;
}

/** Where and how to watch the inbox. */
export type WatchOptions = ListInbox & {
  /** Goes on after the last item that an earlier watch gave. It replaces `since` and `space_id`. */
  checkpoint?: Checkpoint | null | undefined;
  /** The longest time between polls. 10,000 by default. */
  intervalMs?: number | undefined;
  /** Ends the watch, which then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
};

/** The inbox's items as they come, each once. */
export interface InboxWatch extends AsyncGenerator<InboxItem, void> {
  /** The position after the last item given. Store it once that item has been dealt with. */
  checkpoint(): Checkpoint;
}

/** @internal */
export function watch(
  wasm: WasmConnection,
  { checkpoint, intervalMs, signal, ...input }: WatchOptions,
): InboxWatch {
  const options = { checkpoint, intervalMs, signal };
  let position: Checkpoint | undefined;
  const open: OpenList = (it) => it.openInbox(input, options);
  const items = wasm.iterate<InboxItem>(open, options, (cursor) => (position = cursor.checkpoint()));
  return Object.assign(items, {
    checkpoint(): Checkpoint {
      if (position) return position;
      const cursor = wasm.cursor(open);
      const start: Checkpoint = cursor.checkpoint();
      cursor.free();
      return start;
    },
  });
}
