import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import { runReports } from "@/lib/i18n/en/run-reports";
import { jobPath } from "@/lib/protocol/links";
import { causeOf } from "@/lib/runner/system/cause-of";
import type { Environment } from "@/lib/runner/system/environment";
import type { OnceFailure, Item, Notepad, OnceOptions, OnceResult, Sighting } from "./api";
import { openGateway } from "./gateway";
import { itemOf, jobOf } from "./item";
import { ItemLine } from "./item-line";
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

const EFFECTS = { done: "confirmed", in_doubt: "unknown", refused: "not_done" } as const;

/** A stop's reason is shown to viewers and in alerts. An error's own words can hold the item's ID. */
const REASONS: Record<OnceFailure, string> = {
  no_notepad: runReports.onceNoNotepad,
  cannot_tell: runReports.onceCannotTell,
  held: runReports.onceHeld,
  disagrees: runReports.onceDisagrees,
  refused: runReports.onceRefused,
  unconfirmed: runReports.onceUnconfirmed,
};

/** Puts the attempt on the run's record, and gives what tells the run how it ended. Null if the item is known to be done. */
async function recordAttempt(
  { key }: Item,
  { env = process.env, ref }: OnceOptions,
): Promise<((state: keyof typeof EFFECTS) => Promise<void>) | null> {
  const asEffect = async (state: keyof typeof EFFECTS): Promise<void> =>
    report({ effect: { key, ref, state: EFFECTS[state] } }, env);
  const line = env.RESUMEGATE_RUN_SOCKET ? await orNothingDone(() => ItemLine.open(env)) : null;
  const reply = await line?.ask({ say: "once", id: key, ref }).catch((cause: unknown) => {
    line.close();
    throw new OnceError("no_notepad", `Nothing was done. ${causeOf(cause)}`, { cause });
  });
  if (line && reply?.skipped === null)
    return (state) => succeeds(line.ask({ say: "once_ended", id: key, state })).then(() => line.close());

  line?.close();
  if (reply?.skipped === "done_before") return null;
  if (reply?.skipped) throw new OnceError("held", `A person has left "${key}" out of this period. Nothing was done.`);
  if (reply?.isPart) return async () => undefined;
  await asEffect("in_doubt");
  return asEffect;
}

export async function once(key: string, options: OnceOptions): Promise<OnceResult> {
  const { env = process.env } = options;
  // First, so that a wrong key or a missing job is not taken for trouble with the server.
  itemOf(key, options);
  const item = itemOf(key, { ...options, job: await orNothingDone(() => firstNameOf(options)) });
  // First of all, so that a stage which ignores a failure here cannot end as confirmed.
  const ended = await recordAttempt(item, options);
  if (!ended) return { acted: false, noted: await succeeds(noteAsDone(item, options)) };
  try {
    const pad = await orNothingDone(async () => notepad(options));
    const acted = await doUnlessDone({ item, pad, env, options });
    await ended("done");
    return { acted, noted: await succeeds(noteAsDone(item, options)) };
  } catch (error) {
    await ended(error instanceof OnceError && error.code === "refused" ? "refused" : "in_doubt");
    if (error instanceof OnceError) report({ reason: REASONS[error.code] }, env);
    throw error;
  }
}

/** Keys are made from a job's first name. Inside a run, the runner has given the names already. */
async function firstNameOf(options: OnceOptions): Promise<string> {
  const { env = process.env } = options;
  const job = jobOf(options);
  if (env.RESUMEGATE_RUN_SOCKET || env.RESUMEGATE_RUN_ID) return job;
  const { status, body } = await openGateway(env).ask({ path: jobPath(job), repeatable: true });
  // Any other refusal comes again from the notepad, before anything is done.
  const [first = job] = status === 200 && Array.isArray(body.formerNames) ? (body.formerNames as string[]) : [];
  return first;
}

async function noteAsDone({ key }: Item, options: OnceOptions): Promise<void> {
  await notepad(options).set(key, DONE);
}

/** Returns only when the destination has the item, and says whether this call put it there. */
async function doUnlessDone(operation: Operation): Promise<boolean> {
  const { item, pad, env } = operation;
  const mark = newMark(env);
  for (;;) {
    const noted = await orNothingDone(() => pad.get(item.key));
    const { sighting, why } = await inspect(operation);
    if (sighting === "found") return false;
    if (sighting !== "absent") {
      throw new OnceError(
        "cannot_tell",
        `Cannot tell whether "${item.key}" is at its destination (${why}). Nothing was done.`,
      );
    }
    if (noted !== null) requireSafeToResend(operation, noted);
    if (await orNothingDone(() => takeMark(operation, noted, mark))) break;
  }
  await actAndReadBack(operation, mark);
  return true;
}

function requireSafeToResend({ item, env }: Operation, noted: string): void {
  if (!isMark(noted)) {
    const message = `The notepad has "${item.key}" as "${noted}", but the destination does not have it. Nothing was done. Check the destination. To allow sending again, delete the key from the notepad.`;
    throw new OnceError("disagrees", message);
  }
  if (mayTakeOver(noted, env)) return;
  const message = `"${item.key}" is being sent, or an earlier try was interrupted (${noted}). Nothing was done. If that try is over, a person can resume its period or delete the key.`;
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
  const { sighting, why } = await inspect(operation);
  if (sighting === "found") return;

  if (failure?.cause instanceof Refusal) {
    const freed = await succeeds(pad.replace(item.key, mark, null));
    const next = freed ? "It can be tried again." : "The notepad still shows it as being sent.";
    throw new OnceError("refused", `"${item.key}" was not done (${causeOf(failure.cause)}). ${next}`, failure);
  }
  const action = failure ? `failed (${causeOf(failure.cause)})` : "succeeded";
  const readBack = sighting === "absent" ? "does not show it" : `could not be read (${why})`;
  const message = `"${item.key}" may have been done: the action ${action}, and the destination ${readBack}. It is not sent again automatically.`;
  throw new OnceError("unconfirmed", message, failure);
}

async function inspect({ item, options }: Operation): Promise<{ sighting: Sighting; why: string }> {
  try {
    return { sighting: await options.check(item), why: 'the inspection said neither "found" nor "absent"' };
  } catch (error) {
    return { sighting: "cannot_tell", why: causeOf(error) };
  }
}

async function orNothingDone<Result>(useNotepad: () => Promise<Result>): Promise<Result> {
  try {
    return await useNotepad();
  } catch (cause) {
    throw new OnceError("no_notepad", `Nothing was done, because the notepad could not be used: ${causeOf(cause)}`, {
      cause,
    });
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
  const order = env.RESUMEGATE_ORDER_ID;
  const names = [env.RESUMEGATE_JOB, ...(JSON.parse(env.RESUMEGATE_JOB_NAMES || "[]") as string[])];
  const periods = names.map((name) => periodPart({ ...env, RESUMEGATE_JOB: name }));
  return !!order && periods.some((period) => period && mark.includes(period)) && !mark.endsWith(` order=${order}`);
}
