import type { Answer } from "@/lib/rules/decision/types";
import type { Dice } from "./dice";
import { SHAPES, type History, type Site, type Start } from "./history";
import { drawMishap, type Mishap } from "./mishaps";
import { followAlerts, workShift } from "./on-call";
import type { Tally } from "./tally";

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A slot at each midnight, so that a slot's period is also the date that its commands read. */
export const SCHEDULE = { cron: "0 0 * * *", timeZone: "UTC" };
export const FIRST_DAY = Date.parse("2026-03-02T00:00:00Z");
export const dateOf = (time: number) => new Date(time).toISOString().slice(0, 10);

/** When a scheduler fires, counted from the slot: in truth, and by its host's clock. */
const TIMINGS = {
  "on time": { at: 0, clock: SECOND },
  "early start": { at: 0, clock: -2 * SECOND },
  "host's clock fast": { at: -2 * MINUTE, clock: SECOND },
  "host's clock slow": { at: 6 * MINUTE, clock: SECOND },
  "host's clock half a day slow": { at: 12 * HOUR, clock: SECOND },
  "late start": { at: DAY - 3 * MINUTE, clock: DAY - 3 * MINUTE },
  "missed start": { at: NaN, clock: NaN },
};

type Timing = keyof typeof TIMINGS;
const DRAWN_TIMINGS = [
  ...Array<Timing>(6).fill("on time"),
  ...(Object.keys(TIMINGS) as Timing[]),
  "late start",
] as const;

const SERVER_CLOCKS = { "server's clock slow": -6 * MINUTE, "server's clock a day fast": DAY };
/** They take turns, so that any two days have a restore between them. */
const SERVER_DAYS = [
  "restore",
  "server down",
  "restore",
  "server's clock slow",
  "restore",
  "server's clock a day fast",
];

export interface Play {
  site: Site;
  histories: History[];
  tally: Tally;
  dice: Dice;
  days: number;
  /** Does something for each history, some of them at once. */
  forEach(step: (history: History) => Promise<void>): Promise<void>;
  alwaysAnswers?: Answer;
  onDay?(day: number): void;
}

/** A good first day, then `days` on which anything can go wrong, then a calm one on which nothing is started. */
export async function playDays(play: Play): Promise<void> {
  const { site, days, dice, forEach } = play;
  await site.setClock(FIRST_DAY);
  await forEach(introduce);
  const firstKind = dice.below(SERVER_DAYS.length);
  for (let day = 1; day <= days; day += 1) {
    await playDay(play, FIRST_DAY + day * DAY, SERVER_DAYS[(firstKind + day) % SERVER_DAYS.length]!);
    play.onDay?.(day);
  }
  for (const hours of [2, 5]) await shiftAt(play, FIRST_DAY + (days + 1) * DAY, hours * HOUR, true);
  await forEach(count);
}

/** Two hosts that have never heard of each other cannot know, so here each has reached the server since the other did. */
async function introduce(history: History): Promise<void> {
  for (const host of history.plan.hosts > 1 ? [0, 1, 0] : [0]) await start(history, host, FIRST_DAY, SECOND, {});
  await history.job.confirm();
}

async function playDay(play: Play, slot: number, server: string): Promise<void> {
  const { site, histories, tally, forEach } = play;
  const timings = new Map(histories.map((history) => [history, drawTimings(history)]));

  async function startsAt(at: number, { serverAhead = 0, serverDown = false, againOneIn = 0 } = {}) {
    await site.setClock(slot + at, serverAhead);
    if (serverDown) await site.killServer();
    await forEach(async (history) => {
      const { dice, plan } = history;
      for (const [host, timing] of timings.get(history)!.entries()) {
        if (TIMINGS[timing].at !== at) continue;
        if (timing !== "on time") history.struck(timing);
        await start(history, host, slot, TIMINGS[timing].clock, drawMishap(dice, plan.stages));
      }
      if (againOneIn > 0 && dice.oneIn(againOneIn)) await startAgain(history, slot, at, drawMishap(dice, plan.stages));
    });
    if (serverDown) await site.startServer();
  }

  for (const history of histories) {
    if (SHAPES[history.plan.shape].periods === "daily") history.due.add(dateOf(slot));
    for (const timing of timings.get(history)!) if (timing === "missed start") history.struck(timing);
  }
  if (server === "restore") await site.backUp();
  await startsAt(-2 * MINUTE);
  const serverAhead = SERVER_CLOCKS[server as keyof typeof SERVER_CLOCKS];
  if (serverAhead) tally.faults.add(server);
  await startsAt(0, { serverAhead, serverDown: server === "server down" });
  await startsAt(6 * MINUTE, { againOneIn: 5 });
  await shiftAt(play, slot, 2 * HOUR);
  if (server === "restore") {
    await forEach(async (history) => void (await followAlerts(history)));
    await site.restore();
    tally.faults.add("restore");
  }
  await startsAt(12 * HOUR, { againOneIn: server === "restore" ? 2 : 5 });
  await shiftAt(play, slot, 14 * HOUR);
  await startsAt(DAY - 3 * MINUTE);
}

function drawTimings({ dice, plan }: History): Timing[] {
  return Array.from({ length: plan.hosts }, () => {
    const timing = dice.pick(DRAWN_TIMINGS);
    const needsSlot = ["early start", "late start", "missed start"].includes(timing);
    if (needsSlot && SHAPES[plan.shape].periods !== "daily") return "on time";
    // Before midnight it would work on yesterday, with or without a runner.
    return timing === "early start" && plan.shape === "today" ? "on time" : timing;
  });
}

async function shiftAt({ site, forEach, alwaysAnswers }: Play, slot: number, at: number, calm = false): Promise<void> {
  await site.releaseOrphans();
  await site.flushJournals();
  await site.setClock(slot + at);
  await forEach((history) => {
    const again = () => startAgain(history, slot, at, {});
    return workShift(history, { today: dateOf(slot), calm, startAgain: again, alwaysAnswers });
  });
  await site.releaseOrphans();
}

function startAgain(history: History, slot: number, at: number, mishap: Mishap): Promise<void> {
  history.tally.events.add("further starts");
  return start(history, history.dice.below(history.plan.hosts), slot, at, mishap);
}

async function start(history: History, host: number, slot: number, at: number, mishap: Mishap): Promise<void> {
  const { plan, due } = history;
  const isFile = SHAPES[plan.shape].periods === "one a start";
  // Each file's start has a second of its own, by which its run is known.
  const start: Start = isFile
    ? { host, work: `${dateOf(slot)}-file-${due.size}`, clock: slot + at + (due.size % 10) * 10 * SECOND }
    : { host, work: dateOf(slot), clock: slot + at };
  due.add(start.work);
  history.trace?.(
    `start for ${start.work} on host ${host} at ${new Date(start.clock).toISOString()}: ${JSON.stringify(mishap)}`,
  );
  history.tally.events.add("starts");
  await history.job.start(start, mishap, () => startAgain(history, slot, Math.max(at, SECOND), {}));
}

async function count(history: History): Promise<void> {
  const { tally, plan } = history;
  await followAlerts(history);
  for (const work of history.due) {
    if (!history.isDone(work) && !history.alerted.has(work)) tally.flaws.dropped.add(`${plan.name}, ${work}`);
    if (!work.startsWith(dateOf(FIRST_DAY))) tally.endings.add(endingOf(history, work));
  }
}

export const ENDINGS = {
  start: "done by a start",
  closed: "done by a start, and closed after a look",
  resume: "done by a resume",
  declined: "done by hand, after the host declined",
  handedOff: "done by hand, after the gate allowed no resume",
  missing: "not done",
};

function endingOf(history: History, work: string): string {
  if (!history.isDone(work)) return ENDINGS.missing;
  const writer = history.destination.lastWriter.get(work);
  const handled = history.handled.get(work);
  if (writer === "hand") return handled === "declined" ? ENDINGS.declined : ENDINGS.handedOff;
  if (writer === "resume") return ENDINGS.resume;
  return handled === "closed" ? ENDINGS.closed : ENDINGS.start;
}
