import { groupBy } from "@/lib/base/collections";
import type { Delivery } from "@/lib/platform/database/driver";
import { breaksQuiet } from "./quiet-hours";

export type Waiting = Omit<
  Delivery,
  "content" | "channelId" | "status" | "cause" | "statement" | "createdAt" | "sentAt"
>;

export interface Queue {
  /** Oldest first. */
  waiting: Waiting[];
  /** For each alert that was opened as part of a burst and has not been closed, that burst's key. */
  burstOf: Map<string, string>;
  keepsIncidents: boolean;
  /** It goes on paging by itself, so word that a stop is taken or over lets people sleep. */
  pagesByItself: boolean;
  quiet: boolean;
  failing: boolean;
}

export type Step =
  | { fold: false; rows: [Waiting]; key: string }
  /** `burst` is the earlier one that these belong to, and `left` how many of its alerts are not among them. */
  | { fold: true; rows: [Waiting, ...Waiting[]]; burst: string | null; left: number };

export const FOLD_PREFIX = "burst-";
const FOLD_FROM = 5;
const FOLDABLE = ["opened", "reminder", "escalated", "taken", "recovered"];
const GATHER_MS = { few: 2000, many: 5000, longest: 60_000, longestIfUrgent: 15_000, recoveries: 600_000 };

/** Of each key only the oldest can go, which keeps its order. An urgent one takes those before it through quiet hours. */
function heads({ waiting, quiet, pagesByItself }: Queue, now: Date): Waiting[] {
  return [...groupBy(waiting, ({ key }) => key).values()].flatMap((rows) => {
    const [head] = rows;
    if (!head || head.foldedInto !== null || head.dueAt > now) return [];
    const calms = pagesByItself && (head.event === "taken" || head.event === "recovered");
    if (quiet && !calms && !rows.some(breaksQuiet)) return [];
    return { ...head, urgent: rows.some(({ urgent }) => urgent) };
  });
}

/** Taking one stop must not acknowledge a whole burst. */
function burstFor(row: Waiting, { burstOf }: Queue): string | null {
  return row.event === "taken" ? null : (burstOf.get(row.key) ?? null);
}

/** Rows with one name may be folded together. Null is for a row that goes alone, at once. */
function groupOf(row: Waiting, queue: Queue): string | null {
  if (!FOLDABLE.includes(row.event) || row.messageId.startsWith(FOLD_PREFIX)) return null;
  if (row.to !== null) return `${row.event} ${row.to}`;
  const burst = burstFor(row, queue);
  if (burst) return `${row.event} ${burst}`;
  // Once a key may have reached such a receiver, only messages with that key can close what it opened.
  return !queue.keepsIncidents || (row.open && row.attempts === 0) ? row.event : null;
}

function stepsOf(rows: Waiting[], queue: Queue, now: Date, foldable: boolean): Step[] {
  const [first, ...rest] = rows;
  if (!first) return [];
  const alone = (): Step[] => rows.map((row) => ({ fold: false, rows: [row], key: burstFor(row, queue) ?? row.key }));
  if (!foldable) return alone();

  const ages = rows.map(({ dueAt }) => now.getTime() - dueAt.getTime());
  const allOlderThan = (ms: number): boolean => ages.every((age) => age >= ms);
  const anyOlderThan = (ms: number): boolean => ages.some((age) => age >= ms);
  const burst = burstFor(first, queue);
  const left = burst ? [...queue.burstOf.values()].filter((key) => key === burst).length - rows.length : 0;
  const folded: Step[] = [{ fold: true, rows: [first, ...rest], burst, left }];

  if (burst && first.event === "recovered") {
    // A burst is one incident, which only its last recovery may close. People are told of progress now and then.
    return left === 0 || (!queue.keepsIncidents && anyOlderThan(GATHER_MS.recoveries)) ? folded : [];
  }
  const many = rows.length >= FOLD_FROM;
  const gathered =
    allOlderThan(many ? GATHER_MS.many : GATHER_MS.few) ||
    anyOlderThan(rows.some(({ urgent }) => urgent) ? GATHER_MS.longestIfUrgent : GATHER_MS.longest);
  if (!gathered) return [];
  return many ? folded : alone();
}

/** What a channel should be sent next, if anything. Pure. */
export function nextStep(queue: Queue, now: Date): Step | null {
  const groups = groupBy(heads(queue, now), (row) => groupOf(row, queue));
  const steps = [...groups].flatMap(([name, rows]) => stepsOf(rows, queue, now, name !== null));
  // While it fails, messages take turns, in case the fault is one message's own.
  const turn = ({ rows }: Step): number => (queue.failing ? (rows[0].triedAt?.getTime() ?? 0) : 0);
  const calm = ({ rows }: Step): number => (rows.some(({ urgent }) => urgent) ? 0 : 1);
  return steps.sort((a, b) => turn(a) - turn(b) || calm(a) - calm(b) || a.rows[0].id - b.rows[0].id)[0] ?? null;
}
