// The types of `resumegate/client`. This file is published as it is, so it imports nothing.

export interface Connection {
  /** Default: the job of the run that this process belongs to. */
  job?: string;
  /** Where the RESUMEGATE_ variables are read from. Default: `process.env`. */
  env?: Record<string, string | undefined>;
}

export interface NotepadEntry {
  key: string;
  value: string;
  at: string;
  by: string;
}

export interface NotepadChange extends Omit<NotepadEntry, "value"> {
  /** Null where the key was deleted. */
  value: string | null;
  runId: string | null;
}

/** Each method rejects when the server could not be asked. That is never taken for an empty notepad. */
export interface Notepad {
  /** Null where there is no such key. */
  get(key: string): Promise<string | null>;
  set(key: string, value: string): Promise<void>;
  /** Changes the key only if its value is `expected`, and says whether it did. Null stands for no key. */
  replace(key: string, expected: string | null, value: string | null): Promise<boolean>;
  delete(key: string): Promise<void>;
  /** By key. */
  list(prefix?: string): Promise<NotepadEntry[]>;
  /** Newest first. */
  history(key?: string): AsyncIterable<NotepadChange>;
}

export function notepad(connection?: Connection): Notepad;

export interface ItemOptions extends Connection {
  /** Makes the item a new one in each period: `true` for this run's period, or a period's name. */
  period?: boolean | string;
}

/** The same for a job and an item, on any host and at any time. */
export function idempotencyKey(key: string, options?: ItemOptions): string;

export interface Item {
  /** Its key in the notepad. */
  key: string;
  idempotencyKey: string;
}

/** `absent` means certainly not there. A check that throws cannot tell. */
export type Sighting = "found" | "absent" | "cannot_tell";

export interface OnceOptions extends ItemOptions {
  /** Looks at the destination, and changes nothing. */
  check(item: Item): Sighting | Promise<Sighting>;
  /** Does it. Throw a `Refusal` only if it certainly had no effect. */
  act(item: Item): unknown;
  /** The destination's ID or link, for the run's record. */
  ref?: string;
}

export interface OnceResult {
  /** False where the destination had it already. */
  acted: boolean;
  /** False where the work is done but the notepad could not be told. The next call brings it up to date. */
  noted: boolean;
}

/** Resolves only once the destination has been seen to have the item. Otherwise it rejects with a `OnceError`. */
export function once(key: string, options: OnceOptions): Promise<OnceResult>;

export class Refusal extends Error {}

/** Only after `unconfirmed` may this call have had an effect. */
export type OnceFailure = "no_notepad" | "cannot_tell" | "held" | "disagrees" | "refused" | "unconfirmed";

export class OnceError extends Error {
  constructor(code: OnceFailure, message: string, options?: { cause?: unknown });
  readonly code: OnceFailure;
}

export interface EachOptions<Value> extends Pick<Connection, "env"> {
  /** Gives an item's own ID, which has to be the same in every run. Default: the item itself. */
  key?(item: Value): string | number | bigint;
  /** An empty list is no fault. */
  allowEmpty?: boolean;
}

export interface Items<Value> extends AsyncIterable<Value> {
  /** Says that the destination has plainly refused the present item, so that a resume may try it again. */
  refuse(): void;
}

/**
 * Goes through the items that are still to do, each ID once. Outside a run, that is all of them. An item is done when the
 * loop asks for the next, so await its work in the loop's body. A body that throws or breaks leaves its item in doubt.
 */
export function each<Value>(items: Iterable<Value> | AsyncIterable<Value>, options?: EachOptions<Value>): Items<Value>;

// The rest report to the run that this process belongs to. Outside a run they do nothing.

/**
 * Says that this stage begins, and so that the one before it has finished. Await it before the stage's work.
 * False: a resume leaves this stage out. It rejects if the stage must not begin.
 */
export function stage(name: string): Promise<boolean>;

export function input(facts: { id?: string; modifiedAt?: string; rows?: number; emptyConfirmed?: boolean }): void;

export function artifact(facts: {
  /** Its size. For a file on this host, the runner measures it if this is left out. */
  bytes?: number;
  location?: string;
  period?: string;
  sha256?: string;
  check?: "passed" | "failed" | "unchecked";
}): void;

export function effect(state: "unknown" | "not_done" | "confirmed", about?: { key?: string; ref?: string }): void;

export function note(text: string): void;
