import { isDeepStrictEqual } from "node:util";
import type { KnownRun } from "@/lib/protocol/leases";
import type { Wrapping } from "@/lib/runner/config/wrapped-job";
import { Declined } from "@/lib/runner/state/declined";
import { hasWorked, type RunJournal } from "@/lib/runner/state/journal";
import { streamsSignature } from "@/lib/runner/streams/streams";
import { mayAffectWork, localDay, type Invocation, type RecentStart } from "./invocation";

const BY_HAND =
  "To do this period's work, request a manual resume, and start the job's usual command yourself with --period and " +
  "that period's arguments.";

export type PeriodRun = Pick<KnownRun, "runId" | "status"> & Partial<KnownRun>;

/** Whose start stands for the period, best first: its latest run's, else its first refused start's. */
export function ownRunIds(runs: PeriodRun[], journals: RunJournal[]): string[] {
  const worked = [...runs.filter(({ status }) => status !== "refused"), ...journals.filter(hasWorked)];
  return [...worked.toReversed(), ...runs, ...journals].map(({ runId }) => runId);
}

export interface Choice {
  isWrapped: boolean;
  /** The period's own start on this host. */
  own: Invocation | null;
  /** The job's latest start on this host. */
  latest: Invocation | null;
  /** The period was started, but this host has not kept how. `command` is all that an earlier release kept. */
  unkept: { command?: Wrapping["command"] } | null;
  /** A person has asked for the latest start's variables. */
  latestEnv: boolean;
}

/**
 * What a resume runs with, so that it does the work of its own period. It throws where that cannot be guaranteed.
 * Null is for a job of resumegate.yaml that this host has never started, which takes the resumer's own variables.
 */
export function chooseInvocation({ isWrapped, own, latest, unkept, latestEnv }: Choice): Invocation | null {
  if (own) return latestEnv && latest ? { ...own, env: latest.env } : own;
  if (!latest && !isWrapped) return null;
  if (!latest || (unkept?.command && !latestEnv)) {
    throw new Declined(
      { code: "no_environment" },
      "This host has not saved the environment variables that the job was started with. After the job's next start, resume it " +
        `with the latest values. ${BY_HAND}`,
    );
  }

  const lacks = unkept
    ? "This host does not have this period's own start"
    : "This period was never started on this host";
  const isSameWork = unkept?.command
    ? isDeepStrictEqual(unkept.command, latest.wrapping?.command)
    : hasSteadyArguments(latest) && (!unkept || latest.recent.length > 1);
  if (isWrapped && !isSameWork) {
    throw new Declined(
      { code: "arguments_vary" },
      `${lacks}, and the job's arguments, folder or files may differ from one start to ` +
        `the next, so those of the latest would do another period's work. ${BY_HAND}`,
    );
  }
  const varying = latestEnv ? [] : varyingVariables(latest);
  if (varying.length > 0) {
    const subject = varying.slice(0, 20).join(", ").slice(0, 1000);
    throw new Declined(
      { code: "variables_vary", subject },
      `${lacks}, and these variables differ from one start to the next: ${subject}. ` +
        "If the latest values are right for this period too, resume it with the latest values.",
    );
  }
  return latest;
}

function hasSteadyArguments({ recent, wrapping, streams, startedAt }: Invocation): boolean {
  if (recent.some(({ work }) => work !== recent[0]?.work)) return false;
  const words = [...(wrapping?.command ?? []), streamsSignature(streams)];
  return spansDays(recent) || !words.some((word) => holdsDate(word, startedAt));
}

function varyingVariables({ recent, env, atTerminal, startedAt }: Invocation): string[] {
  const later = recent.slice(1);
  const varies = (name: string): boolean => {
    const lastChange = recent.findLastIndex(({ changed }, index) => index > 0 && changed.includes(name));
    const changes = later.filter(({ changed }) => changed.includes(name)).length;
    const looksDated = holdsDate(env[name] ?? "", startedAt);
    if (looksDated && (changes > 0 || !spansDays(recent))) return true;
    // One change among many starts is a repair. A terminal's variables, though, are a person's and not the job's.
    return changes > 1 || (lastChange === later.length && (atTerminal || later.length === 1));
  };
  return [...new Set([...Object.keys(env), ...later.flatMap(({ changed }) => changed)])]
    .filter(mayAffectWork)
    .filter(varies);
}

/** Only starts on two days can show that a word which looks like their date does not change with it. */
function spansDays(starts: RecentStart[]): boolean {
  return starts.some(({ day }) => day !== starts[0]?.day);
}

const DAY_MS = 86_400_000;
const NEAR_DAYS = 7;

/** The usual ways to write one day. With a short year it has to stand alone, or any long ID would hold some date. */
function waysToWrite(time: number): string[] {
  const [year = "", number, day] = localDay(time).split("-");
  const month = `(${number}|${new Date(time).toDateString().split(" ")[1]}[a-z]*)`;
  const orders = (own: string): string[] =>
    [
      [own, month, day],
      [day, month, own],
      [month, day, own],
    ].map((parts) => parts.join("[-_/., ]{0,2}"));
  return [...orders(year), ...orders(year.slice(2)).map((order) => `(?<![a-z\\d])${order}(?![a-z\\d])`)];
}

/** Whether the text seems to be made from the clock: a day within a week of `time`, its weekday, or its seconds. */
export function holdsDate(text: string, time: number): boolean {
  const isNear = (seconds: string): boolean => Math.abs(Number(seconds) * 1000 - time) <= NEAR_DAYS * DAY_MS;
  if (text.match(/(?<!\d)\d{10}/g)?.some(isNear)) return true;
  const weekday = `(?<![a-z\\d])${new Date(time).toDateString().split(" ")[0]}([a-z]{0,3}day)?(?![a-z\\d])`;
  if (!/\d\d/.test(text)) return new RegExp(weekday, "i").test(text);
  const days = Array.from({ length: 2 * NEAR_DAYS + 1 }, (_, at) => time + (at - NEAR_DAYS) * DAY_MS);
  return new RegExp([weekday, ...days.flatMap(waysToWrite)].join("|"), "i").test(text);
}
