import { createHash } from "node:crypto";
import type { Connection, Item, ItemOptions } from "./api";

const LONGEST_KEY = 200;

export function jobOf({ job, env = process.env }: Connection): string {
  const name = (job ?? env.RESUMEGATE_JOB)?.normalize("NFKC").trim();
  if (!name) throw new Error("No job is named. Outside a run, give the job's name (--job, or the option `job`).");
  return name;
}

/** The key as the server keeps it, so that two spellings of one key cannot get two idempotency keys. */
export function checkedKey(key: string): string {
  const trimmed = key.trim();
  if (!trimmed) throw new Error("The key is empty.");
  if (trimmed.length > LONGEST_KEY) throw new Error(`A key has at most ${LONGEST_KEY} characters.`);
  if (/[\p{Cc}\p{Surrogate}]/u.test(trimmed)) throw new Error("A key cannot hold control characters or line breaks.");
  return trimmed;
}

/** A renamed job keeps the keys that it had. */
function firstName(options: Connection): string {
  const { env = process.env } = options;
  const job = jobOf(options);
  const names = (JSON.parse(env.RESUMEGATE_JOB_NAMES || "[]") as string[]).map((name) => jobOf({ job: name }));
  return (names.includes(job) && names[0]) || job;
}

export function itemOf(itemId: string, options: ItemOptions): Item {
  const period = periodOf(options);
  const key = checkedKey(period ? `${checkedKey(itemId)}@${period}` : itemId);
  const hash = createHash("sha256").update(JSON.stringify(["once", firstName(options), key]));
  return { key, idempotencyKey: hash.digest("hex").slice(0, 32) };
}

export function idempotencyKey(key: string, options: ItemOptions = {}): string {
  return itemOf(key, options).idempotencyKey;
}

function periodOf({ period = false, env = process.env }: ItemOptions): string | null {
  if (period === false) return null;
  const name = (period === true ? env.RESUMEGATE_PERIOD : period)?.trim();
  if (!name) throw new Error("No period is named. Outside a run, give its name (--period, or the option `period`).");
  return name;
}
