import type * as Api from "./api";
import { each } from "./each";
import { idempotencyKey } from "./item";
import { notepad } from "./notepad";
import { once, OnceError, Refusal } from "./once";
import { artifact, effect, input, note, stage } from "./report";

export { OnceError, Refusal, artifact, each, effect, idempotencyKey, input, note, notepad, once, stage };

/** Fails to compile when the code falls short of the published types. */
type Keeps<Code extends typeof Api> = Code;
export type Client = Keeps<typeof import("./index")>;
