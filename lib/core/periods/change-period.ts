import { Problem } from "@/lib/base/errors";
import type { PeriodKey } from "@/lib/base/fields";
import { together } from "@/lib/base/invalid";
import { type Statement } from "@/lib/base/statement";
import { loadChains } from "@/lib/core/jobs/chains";
import { lockJob, findJob } from "@/lib/core/jobs/load-jobs";
import { decisionError } from "@/lib/i18n/en/decision-errors";
import { write } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import { stateNameOf } from "@/lib/protocol/state-names";
import { decide, type Decision } from "@/lib/rules/decision/decide";
import { RULES_VERSION } from "@/lib/rules/decision/judge-period";
import { isStopped, type Blocker, type GateFacts, type Verdict } from "@/lib/rules/decision/types";
import { feedKeyedEffects, hasKeyedEffects } from "./effect-items";
import { expectStarts, isBehind } from "./expect-starts";
import { gateFactsOf } from "./gate-facts";
import { loadPeriod } from "./load-periods";
import type { Period } from "./period";
import { rejudge } from "./rejudge";
import { settle } from "./settle";
import { refreshUpstream } from "./upstream";

export interface LockedPeriod {
  tx: Tx;
  period: Period;
  facts: GateFacts;
  /** The page's decision may be minutes old. This one is made under the lock, and only this one counts. */
  decision: Decision;
}

export function requireVersion({ row: { version } }: Period, seen: number): void {
  if (seen === version) return;
  throw new Problem("out_of_date", decisionError("newVersion", { version, seen }));
}

/** The frame of every verb on one period: lock, decide afresh, check the version if one is given, change, settle. */
export function changePeriod<Result>(
  key: PeriodKey & { version?: number },
  now: Date,
  change: (locked: LockedPeriod) => Result | Promise<Result>,
): Promise<Result> {
  return write(async (tx) => {
    const job = await lockJob(tx, key.job);
    if (isBehind(job, now))
      await expectStarts(tx, [...(await loadChains([job])).graph.jobs], now, { period: key.period });
    const period = await loadPeriod(job, key.period);
    // At once, because a verb may store what points to it, or change the job's other periods too.
    if (period.unsaved.partOf) await settle(tx, [period], now);
    if (hasKeyedEffects(period)) await feedKeyedEffects(tx, period, now);
    rejudge(period, now);
    if (key.version !== undefined) requireVersion(period, key.version);
    const facts = await gateFactsOf(period, now);
    const result = await change({ tx, period, facts, decision: decide(facts, now.getTime()) });
    await settle(tx, [period], now);
    return result;
  });
}

/** Where the watcher has not reached a deadline or an upgrade yet, this does the watcher's work first. */
export async function currentPeriod({ job: name, period: periodName }: PeriodKey, now: Date): Promise<Period> {
  const job = await findJob(name);
  const period = isBehind(job, now) ? null : await loadPeriod(job, periodName);
  const isDue = ({ row, unsaved }: Period): boolean => unsaved.row || (!!row.nextLookAt && row.nextLookAt <= now);
  const lacksItems = (each: Period): boolean => each.row.rulesVersion < RULES_VERSION && hasKeyedEffects(each);
  if (period?.unsaved.partOf) {
    // Only in memory, so that reading does not take a span apart.
    await refreshUpstream(period, now);
    rejudge(period, now);
    return period;
  }
  if (period && !isDue(period) && !lacksItems(period)) return period;
  return changePeriod({ job: name, period: periodName }, now, (locked) => locked.period);
}

/** The key of the period with this ID, for verbs that start from an order, a hand-off or a record. */
export const PERIOD_KEY = { select: { name: true, job: { select: { name: true } } } } as const;

export function keyOf(period: { name: string; job: { name: string } }): PeriodKey {
  return { job: period.job.name, period: period.name };
}

export function stateName(verdict: Verdict): Statement {
  return { code: `states.state.${stateNameOf(verdict)}`, text: verdict.state };
}

/** A page has its own words for each blocker. */
export function blockerStatement({ code, message }: Blocker): Statement {
  return { code: `gate.blocker.${code}`, values: { system: decisionError("jobsSource") }, text: message };
}

export function requireStopped({ verdict }: Decision): void {
  if (!isStopped(verdict.state))
    throw new Problem("gate_closed", decisionError("notStopped", { state: stateName(verdict) }));
}

function whyClosed({ gate, verdict }: Decision): Statement {
  switch (gate.action) {
    case "none":
      return decisionError("notStopped", { state: stateName(verdict) });
    case "locked":
      return gate.waitingFor.length > 0
        ? decisionError("waitsForAnswers", { items: gate.waitingFor.join(", ") })
        : together(...gate.blockers.map(blockerStatement));
    case "hand_off":
      return decisionError("inDoubt");
    case "close":
      return decisionError("allDone");
    case "resume":
      return decisionError("resumeFrom", { stages: gate.startOptions.join(", ") });
  }
}

export function gateClosed(decision: Decision, wanted: Statement): Problem {
  return new Problem("gate_closed", decisionError("gateClosed", { wanted, why: whyClosed(decision) }));
}
