import type { DecisionView } from "@/lib/protocol/periods";
import { countResults, type Counts } from "../support/example-counts";
import { openCrashSite, type CrashSite, type Shape } from "./crash-site";
import { describeKill, holdsOf, planKills, type Kill } from "./kills";
import { recover, type Ending } from "./recover";
import { runItAgain } from "./run-it-again";
import type { Point } from "./trapped-run";

const MOST_LANES = 12;

export interface Outcome {
  kill: Kill;
  ending: Ending;
  decision: DecisionView;
  /** At the destinations, after the recovery. */
  left: Counts;
  /** The same, with no Resumegate. */
  leftByRerun: Counts;
}

interface Options {
  seed: string;
  shape?: Shape;
  /** Narrows the seed's list of kills. */
  choose?(kills: Kill[]): Kill[];
  lanes?: number;
  onWave?(outcomes: Outcome[], total: number): void;
}

export const isOnce = ({ files, messages }: Counts) => files === 1 && messages === 1;
export const hasDuplicate = ({ files, messages }: Counts) => files > 1 || messages > 1;

/** Each outcome that is neither one file and one message, nor a hand-off that an unreadable history explains. */
export function flawsOf(outcomes: Outcome[]): string[] {
  return outcomes
    .filter(({ kill, ending, left }) => (ending === "handed off" ? !kill.history || hasDuplicate(left) : !isOnce(left)))
    .map(({ kill, ending, left, decision: { reason, gate, probes } }) => {
      return `${describeKill(kill)}: ${ending} with ${JSON.stringify({ left, reason, gate, probes })}`;
    });
}

export async function crashTest({ seed, shape = "line", choose = (all) => all, lanes = MOST_LANES, onWave }: Options) {
  const site = await openCrashSite(lanes, shape);
  try {
    const points = await rehearse(site);
    const kills = choose(planKills(points, seed, shape === "graph" ? ["save", "notify"] : []));
    const outcomes: Outcome[] = [];
    for (const [number, wave] of wavesOf(kills, lanes).entries()) {
      outcomes.push(...(await playWave(site, wave, number, points)));
      onWave?.(outcomes, kills.length);
    }
    // Counted again at the very end, in case something wrote late.
    const recount = ({ job, period }: DecisionView) => countResults(site.folder, job, period);
    return outcomes.map((outcome) => ({ ...outcome, left: recount(outcome.decision) }));
  } finally {
    await site.close();
  }
}

/** The points are those that an undisturbed run reaches. */
async function rehearse(site: CrashSite): Promise<Point[]> {
  site.deliverInput(site.jobs[0]!, "0");
  const run = site.start(site.jobs[0]!, "0");
  if ((await run.exited).code !== 0) throw new Error(`The rehearsal failed:\n${run.output()}`);
  return [...new Map(run.reached().map((point) => [point.name, point])).values()];
}

/** The server takes long to start, so the runs of a wave share its death, each held at its own point. */
function wavesOf(kills: Kill[], size: number): Kill[][] {
  return [false, true].flatMap((serverDies) => {
    const alike = kills.filter(({ victims }) => victims.includes("server") === serverDies);
    return Array.from({ length: Math.ceil(alike.length / size) }, (_, wave) => alike.slice(wave * size).slice(0, size));
  });
}

async function playWave(site: CrashSite, kills: Kill[], number: number, points: Point[]): Promise<Outcome[]> {
  const period = String(1001 + number);
  const lanes = kills.map((kill, lane) => {
    const job = site.jobs[lane]!;
    site.deliverInput(job, period);
    return {
      kill,
      job,
      run: site.start(job, period, holdsOf(kill)),
      runnerDies: kill.victims.includes("runner"),
    };
  });
  await Promise.all(lanes.map(({ run }) => run.held()));

  const serverDies = kills[0]!.victims.includes("server");
  if (serverDies) await site.killServer();
  for (const { kill, job, run, runnerDies } of lanes) {
    if (runnerDies) await run.killParent();
    if (kill.victims.includes("stage")) await run.killStage();
    // As in a power cut.
    if (kill.beside && runnerDies && kill.victims.includes("stage")) await run.killStage(kill.beside.name);
    if (kill.history) site.chat.behave(job.name, kill.history);
    // A stage that has lost its runner stays held until a probe has seen it: if none does, it writes after the resume.
    if (!runnerDies) run.release();
  }
  // In every other wave, the server stays away until the runs have ended.
  if (number % 2 === 0) await Promise.all(lanes.map(({ run }) => run.exited));
  if (serverDies) await site.server.restart();

  return Promise.all(
    lanes.map(async ({ kill, job, run }) => {
      try {
        await run.exited;
        const recovered = await recover(site.desk, { job: job.name, period }, run.release);
        run.release();
        await run.allEnded();

        const plain = `plain-${period}`;
        site.chat.behave(job.name, { historyReadable: true, historyBlank: false });
        site.deliverInput(job, plain);
        await runItAgain(job, plain, kill, points, site.folder);
        const [left, leftByRerun] = [period, plain].map((each) => countResults(site.folder, job.name, each));
        return { kill, ...recovered, left: left!, leftByRerun: leftByRerun! };
      } catch (error) {
        throw new Error(`${describeKill(kill)}: ${error}\n${run.output()}`, { cause: error });
      }
    }),
  );
}
