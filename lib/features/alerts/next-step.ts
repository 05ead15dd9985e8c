import type { Alert } from "@/lib/platform/database/driver";
import type { AlertDelays } from "./delays";
import { SEVERITY, isStop, type OpenStop } from "./open-stop";

const MOST_REMINDERS = 3;

/** What a transaction did to a job's stops that cannot be read from how they stand now. Texts are periods' names. */
export interface AlertNews {
  /** A person resumed or closed one. */
  attended?: boolean;
  superseded?: boolean;
  /** A person answered for items or left some out, which can make a stop count as worse. */
  ruledOnItems?: boolean;
  resumeStopped?: string;
  taken?: string;
  assigned?: string;
  released?: string;
}

export interface Situation {
  /** Not all of them, but its `leadingStops`. */
  open: OpenStop[];
  happened: AlertNews;
  /** The job is paused, or waits for the summary. */
  muted: boolean;
  /** It runs so often that a success may only be the gap between two failures. */
  frequent: boolean;
}

export interface DueNotice {
  why: "stopped" | "worse" | "resumeStopped" | "released" | "reminder" | "untaken" | "stale" | "taken";
  stop: OpenStop;
}

const ms = (time: Date | null): number => time?.getTime() ?? 0;
const severityOf = (stop: OpenStop): number => SEVERITY[stop.alertPhase];
const worstOf = (stops: OpenStop[]): number => stops.reduce((worst, stop) => Math.max(worst, severityOf(stop)), 0);
const worstThenNewest = (a: OpenStop, b: OpenStop): number =>
  severityOf(b) - severityOf(a) || ms(b.pageAt) - ms(a.pageAt) || ms(b.since) - ms(a.since);
const isUntaken = (stop: OpenStop): boolean => isStop(stop.alertPhase) && stop.ownerId === null;
const isTaken = (stop: OpenStop): boolean => isStop(stop.alertPhase) && stop.ownerId !== null;
const hasEscalated = (alert: Alert): boolean => ms(alert.escalatedAt) > ms(alert.callingAt);

function windDown(alert: Alert, { happened, frequent }: Situation, delays: AlertDelays, now: Date): void {
  if (alert.raisedAt && frequent && !happened.attended) alert.calmAt ??= now;
  const closesAt = alert.calmAt ? ms(alert.calmAt) + delays.calm : 0;
  if (closesAt > ms(now)) alert.nextLookAt = new Date(closesAt);
  else Object.assign(alert, { closedAt: now, nextLookAt: null });
}

/** Something that people have not been told yet. Each kind can happen only so often, which bounds the messages. */
function news(alert: Alert, due: OpenStop[], happened: AlertNews, delays: AlertDelays): DueNotice | undefined {
  const untaken = due.filter(isUntaken);
  const live = due.filter((stop) => !stop.history);
  const { callingAt } = alert;
  const candidates: [DueNotice["why"], OpenStop | undefined][] = [
    ["resumeStopped", live.find((stop) => stop.name === happened.resumeStopped)],
    [alert.severity > 0 ? "worse" : "stopped", live.find((stop) => severityOf(stop) > alert.severity)],
    ["released", callingAt ? undefined : untaken.find((stop) => stop.name === happened.released)],
    // Tonight's stop is news again, though last night's was never taken.
    ["stopped", untaken.find((stop) => !callingAt || ms(stop.pageAt) >= ms(callingAt) + delays.repeat / 2)],
  ];
  const [why, stop] = candidates.find(([, found]) => found) ?? [];
  return why && stop && { why, stop };
}

/** What time alone will bring next. Reminders that a stopped server missed are not made up for. */
function timer(
  alert: Alert,
  due: OpenStop[],
  delays: AlertDelays,
  now: Date,
): (DueNotice & { at: number }) | undefined {
  const stop = due.find(isUntaken);
  if (!stop) {
    const [longest] = due.filter(isTaken).sort((a, b) => ms(a.ownedAt) - ms(b.ownedAt));
    const from = Math.max(ms(longest?.ownedAt ?? null), ms(alert.escalatedAt));
    return longest && { why: "stale", stop: longest, at: from + delays.repeat };
  }
  if (hasEscalated(alert)) return { why: "untaken", stop, at: ms(alert.escalatedAt) + delays.repeat };
  const escalateAt = ms(alert.callingAt) + delays.escalate;
  const remindAt = Math.max(ms(alert.callingAt), ms(alert.remindedAt)) + delays.remind;
  return alert.reminders < MOST_REMINDERS && Math.max(remindAt, ms(now)) < escalateAt
    ? { why: "reminder", stop, at: remindAt }
    : { why: "untaken", stop, at: escalateAt };
}

function speak(
  alert: Alert,
  due: OpenStop[],
  happened: AlertNews,
  delays: AlertDelays,
  now: Date,
): DueNotice | undefined {
  const fresh = news(alert, due, happened, delays);
  if (fresh) {
    alert.severity = Math.max(alert.severity, worstOf(due));
    // A call that is on its way to the lead is not set back by more bad news.
    const onItsWay = alert.callingAt && !hasEscalated(alert) && fresh.why !== "stopped";
    if (due.some(isUntaken) && !onItsWay) Object.assign(alert, { callingAt: now, reminders: 0 });
    return fresh;
  }
  const next = timer(alert, due, delays, now);
  if (!next || next.at > ms(now)) return undefined;
  if (next.why === "reminder") Object.assign(alert, { remindedAt: now, reminders: alert.reminders + 1 });
  else alert.escalatedAt = now;
  return next;
}

/** Moves an open alert on to `now`, in memory, and gives what is to be told. Its closing is told by the caller. */
export function nextStep(alert: Alert, situation: Situation, delays: AlertDelays, now: Date): DueNotice[] {
  const { open, happened, muted } = situation;
  if (open.length === 0) {
    windDown(alert, situation, delays, now);
    return [];
  }
  alert.calmAt = null;
  const due = open.filter((stop) => stop.pageAt <= now).sort(worstThenNewest);
  if (happened.attended) alert.severity = Math.min(alert.severity, worstOf(due));
  // Whoever takes a stop has seen how bad it is, even while its page is held back.
  if (happened.taken ?? happened.assigned) alert.severity = Math.max(alert.severity, worstOf(open.filter(isTaken)));
  if (happened.ruledOnItems && alert.raisedAt) alert.severity = Math.max(alert.severity, worstOf(due));
  // Only a person ends a call. A stop that goes away by itself does not, or a flapping job would page each time.
  const answered = !due.some(isUntaken) && (happened.attended || open.some(isTaken));
  if (answered || muted) alert.callingAt = null;

  const taken = alert.raisedAt && open.find((stop) => stop.name === happened.taken);
  const spoken = muted ? undefined : speak(alert, due, happened, delays, now);
  if (spoken) Object.assign(alert, { raisedAt: alert.raisedAt ?? now, period: spoken.stop.name });

  const looks = muted
    ? [ms(now) + delays.remind]
    : [timer(alert, due, delays, now)?.at, ...open.map((stop) => (stop.pageAt > now ? ms(stop.pageAt) : undefined))];
  const soonest = looks.reduce<number>((least, at) => Math.min(least, at ?? Infinity), Infinity);
  // Always in the future, so that the watcher's pass ends.
  alert.nextLookAt = soonest === Infinity ? null : new Date(Math.max(soonest, ms(now) + 1));
  return [...(taken ? [{ why: "taken" as const, stop: taken }] : []), ...(spoken ? [spoken] : [])];
}
