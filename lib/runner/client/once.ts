import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import { causeOf } from "@/lib/runner/system/cause-of";
import type { Environment } from "@/lib/runner/system/environment";
import type { OnceFailure, Item, Notepad, OnceOptions, OnceResult, Sighting } from "./api";
import { itemOf } from "./item";
import { notepad } from "./notepad";
import { report } from "./report";

export class Refusal extends Error {
  override readonly name = "Refusal";
}

export class OnceError extends Error {
  override readonly name = "OnceError";

  constructor(
    readonly code: OnceFailure,
    message: string,
    options?: { cause?: unknown },
  ) {
    super(message, options);
  }
}

const DONE = "done";

interface Operation {
  item: Item;
  pad: Notepad;
  env: Environment;
  options: OnceOptions;
}

export async function once(key: string, options: OnceOptions): Promise<OnceResult> {
  const { env = process.env, ref } = options;
  const item = itemOf(key, options);
  const effect = { key: item.key, ref };
  // First of all, so that a stage which ignores a failure here cannot end as confirmed.
  report({ effect: { ...effect, state: "unknown" } }, env);
  try {
    const pad = await orNothingDone(async () => notepad(options));
    const acted = await bringAbout({ item, pad, env, options });
    report({ effect: { ...effect, state: "confirmed" } }, env);
    return { acted, noted: await succeeds(pad.set(item.key, DONE)) };
  } catch (error) {
    if (error instanceof OnceError) {
      const state = error.code === "refused" ? "not_done" : "unknown";
      report({ effect: { ...effect, state }, reason: error.message }, env);
    }
    throw error;
  }
}

/** Returns only when the destination has the item, and says whether this call put it there. */
async function bringAbout(operation: Operation): Promise<boolean> {
  const { item, pad, env } = operation;
  const mark = newMark(env);
  for (;;) {
    const noted = await orNothingDone(() => pad.get(item.key));
    const { sighting, why } = await look(operation);
    if (sighting === "found") return false;
    if (sighting !== "absent") {
      throw new OnceError(
        "cannot_tell",
        `Cannot tell whether "${item.key}" is at its destination (${why}). Nothing was done.`,
      );
    }
    if (noted !== null) requireLeaveToResend(operation, noted);
    if (await orNothingDone(() => takeMark(operation, noted, mark))) break;
  }
  await actAndReadBack(operation, mark);
  return true;
}

function requireLeaveToResend({ item, env }: Operation, noted: string): void {
  if (!isMark(noted)) {
    const message = `The notepad has "${item.key}" as "${noted}", but the destination does not have it. Nothing was done. A person has to look, and can delete the key to allow sending.`;
    throw new OnceError("disagrees", message);
  }
  if (mayTakeOver(noted, env)) return;
  const message = `"${item.key}" is being sent, or an earlier try was cut short (${noted}). Nothing was done. If that try is over, a person can resume its period or delete the key.`;
  throw new OnceError("held", message);
}

async function takeMark({ item, pad }: Operation, noted: string | null, mark: string): Promise<boolean> {
  try {
    return await pad.replace(item.key, noted, mark);
  } catch (error) {
    // Perhaps only the answer was lost.
    if ((await pad.get(item.key)) === mark) return true;
    throw error;
  }
}

async function actAndReadBack(operation: Operation, mark: string): Promise<void> {
  const { item, pad, options } = operation;
  let failure: { cause: unknown } | undefined;
  try {
    await options.act(item);
  } catch (cause) {
    failure = { cause };
  }
  // After a failure too: a timeout does not mean unsent.
  const { sighting, why } = await look(operation);
  if (sighting === "found") return;

  if (failure?.cause instanceof Refusal) {
    const freed = await succeeds(pad.replace(item.key, mark, null));
    const next = freed ? "It can be tried again." : "Its mark could not be taken off the notepad.";
    throw new OnceError("refused", `"${item.key}" was not done (${causeOf(failure.cause)}). ${next}`, failure);
  }
  const action = failure ? `failed (${causeOf(failure.cause)})` : "ended well";
  const readBack = sighting === "absent" ? "does not show it" : `could not be read (${why})`;
  const message = `"${item.key}" may have been done: the action ${action}, and the destination ${readBack}. It is not sent again by itself.`;
  throw new OnceError("unconfirmed", message, failure);
}

async function look({ item, options }: Operation): Promise<{ sighting: Sighting; why: string }> {
  try {
    return { sighting: await options.check(item), why: 'the check said neither "found" nor "absent"' };
  } catch (error) {
    return { sighting: "cannot_tell", why: causeOf(error) };
  }
}

async function orNothingDone<Result>(useNotepad: () => Promise<Result>): Promise<Result> {
  try {
    return await useNotepad();
  } catch (cause) {
    throw new OnceError("no_notepad", `Nothing was done, for want of the notepad: ${causeOf(cause)}`, { cause });
  }
}

function succeeds(change: Promise<unknown>): Promise<boolean> {
  return change.then(
    () => true,
    () => false,
  );
}

/** Unlike any other, so that its maker can tell it from a rival's. */
function newMark(env: Environment): string {
  const order = env.RESUMEGATE_ORDER_ID ? ` order=${env.RESUMEGATE_ORDER_ID}` : "";
  return `sending host=${hostname()} pid=${process.pid} try=${randomBytes(8).toString("hex")}${periodPart(env)}${order}`;
}

function periodPart({ RESUMEGATE_JOB: job, RESUMEGATE_PERIOD: period }: Environment): string {
  return job && period ? ` for=${JSON.stringify([job, period])}` : "";
}

function isMark(value: string): boolean {
  return /^sending( |$)/.test(value);
}

/**
 * A person who orders a resume has seen that period's earlier runs stopped. That allows one more try, and not a second.
 * It says nothing of a mark from elsewhere, whose maker may still be at work.
 */
function mayTakeOver(mark: string, env: Environment): boolean {
  const [order, period] = [env.RESUMEGATE_ORDER_ID, periodPart(env)];
  return !!order && !!period && mark.includes(period) && !mark.endsWith(` order=${order}`);
}
