import { groupBy } from "@/lib/base/collections";
import type { Outcome } from "./batch-crash-test";
import { PLAIN_LOOPS } from "./plain-loops";
import type { Step } from "./plan";
import type { AtDestination, RunOutcome } from "./play-batch";

const sum = (numbers: number[]) => numbers.reduce((all, number) => all + number, 0);
const row = (...cells: (string | number)[]) => `| ${cells.join(" | ")} |`;
const table = (head: string[], rows: string[]) => [row(...head), `|${"---|".repeat(head.length)}`, ...rows].join("\n");
const tally = (names: string[]) =>
  [...groupBy(names.toSorted(), (name) => name)].map(([name, all]) => `${name} ${all.length}`).join(", ");

export const killsOf = ({ runs }: Outcome) => sum(runs.map(({ struck }) => struck.length));

function victimOf({ victim, point }: Step): string {
  if (victim === "held") return point.endsWith("the list") ? "the job's command" : "item";
  return victim === "loop" ? "each or the iterator" : victim!;
}

function momentOf({ point, afterMs }: Step): string {
  if (afterMs !== undefined) return "in mid-flight";
  return point.endsWith("the list") ? point : `${point.split(" ")[0]} a send`;
}

function stopKind({ plan, struck, look }: RunOutcome): string {
  if (!struck.some(({ victim }) => victim === "server" || victim!.startsWith("runner")))
    return "the runner reported it";
  return `journal ${plan.journal}${look!.wentBeyond ? ", and the run went beyond its reservation" : ""}`;
}

/** Of the stops with one kill on the host, since each item that was killed before it adds one. */
function doubtTable(outcomes: Outcome[]): string {
  const stops = outcomes
    .flatMap(({ plan, runs }) => runs.map((run) => ({ ...run, byFours: plan.way === "each --jobs 4" })))
    .filter(({ look, doubtsNewIds }) => look && !doubtsNewIds)
    .filter(({ struck }) => struck.filter(({ victim }) => victim !== "server").length === 1);
  const rows = [...groupBy(stops, stopKind)].map(([kind, runs]) => {
    const cells = [false, true].map((byFours) => {
      const doubts = runs.filter((run) => run.byFours === byFours).map(({ look }) => look!.doubt);
      doubts.sort((one, other) => one - other);
      return doubts.length > 0 ? `${doubts[doubts.length >> 1]} and ${doubts.at(-1)}` : "";
    });
    return row(kind, runs.length, ...cells);
  });
  return table(["items to look for, median and most", "stops", "one at a time", "four at a time"], rows.sort());
}

function comparison(title: string, outcomes: Outcome[]): string {
  const ways = [outcomes, ...PLAIN_LOOPS.map((loop) => outcomes.map(({ plain }) => plain[loop]))];
  const total = (name: string, count: (outcome: AtDestination) => number) =>
    row(name, ...ways.map((way) => sum(way.map(count))));
  const plainKills = PLAIN_LOOPS.map((loop) => sum(outcomes.map(({ plain }) => plain[loop].kills)));
  return table(
    [`${outcomes.length} ${title}`, "Resumegate", ...PLAIN_LOOPS],
    [
      row("kills that struck", sum(outcomes.map(killsOf)), ...plainKills),
      total("items that arrived", ({ sent }) => sent),
      total("items sent twice or more", ({ twice }) => twice.length),
      total("items missed", ({ missed }) => missed.length),
      total("batches with either", ({ twice, missed }) => Number(twice.length + missed.length > 0)),
    ],
  );
}

export function report(outcomes: Outcome[], serverDeaths: number): string {
  const kills = outcomes.flatMap(({ plan, runs }) =>
    runs.flatMap((run) => run.struck.map((step) => ({ batch: plan, run, step }))),
  );
  const runs = outcomes.flatMap((outcome) => outcome.runs);
  const unchanged = outcomes.filter(({ plan }) => plan.runs.every(({ changes }) => changes.length === 0));
  return `Killed: ${tally(kills.map(({ step }) => victimOf(step)))}
Deaths of the server, which batches share: ${serverDeaths}
When: ${tally(kills.map(({ step }) => momentOf(step)))}
In: ${tally(kills.map(({ run }) => (run.isResume ? "a resume" : "a first run")))}
Through: ${tally(kills.map(({ batch }) => batch.way))}
As: ${tally(kills.map(({ batch }) => batch.form))}
Runs: ${runs.length}, of which with refusals ${runs.filter(({ plan }) => plan.refusals.length > 0).length}
Journals after a kill: ${tally(runs.filter(({ struck }) => struck.length > 0).map(({ plan }) => plan.journal))}
Deleted after the run went beyond its reservation: ${runs.filter(({ plan, look }) => plan.journal === "deleted" && look?.wentBeyond).length}
Lists before a resume: ${tally(runs.flatMap(({ plan }) => plan.changes))}
Items left out, as no longer listed: ${sum(outcomes.map(({ leftOut }) => leftOut))}

${comparison("batches", outcomes)}

${comparison("batches whose list never changed", unchanged)}

${doubtTable(outcomes)}`;
}
