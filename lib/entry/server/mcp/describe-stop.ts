import type { Translator } from "@/lib/i18n/translator";
import { wordStage } from "@/lib/i18n/word-statement";
import type { AttemptEvidence, JobEvidence } from "@/lib/protocol/attempts";
import { decisionPath } from "@/lib/protocol/links";
import { mainRun, type ChecklistItemView, type PeriodRow, type RunView } from "@/lib/protocol/periods";
import { doubtsOf, questionsOf, wordItem } from "@/lib/protocol/questions";
import type { JobSource } from "@/lib/protocol/sources";
import { sentenceOf, stateNameOf } from "@/lib/protocol/state-names";
import { itemOfFinding } from "@/lib/rules/decision/checklist";
import { needsOf } from "@/lib/rules/decision/stage-graph";
import { sentenceStage } from "@/lib/rules/decision/stage-marks";
import type { StopEvidence } from "@/lib/views/decision/read-stop-evidence";
import { listOf, pageFrom, type LongList } from "./replies";

function describeVerdict(
  t: Translator,
  period: Pick<PeriodRow, "state" | "reason" | "stages">,
  fromStage?: string,
): object {
  const { state, reason, stages } = period;
  const stage = wordStage(t, fromStage ?? sentenceStage(state, stages)?.name ?? "");
  const title = t(`states.state.${stateNameOf(period)}`);
  return { state, reason, title, whatHappened: t(sentenceOf(reason, stages), { stage }) };
}

export function describeRow(t: Translator, row: PeriodRow): object {
  const { job, period, since, urgent, mayHaveWritten, stopReason } = row;
  const takenBy = row.taken ? row.owner : null;
  const missedPeriods = row.span?.count;
  return { job, period, ...describeVerdict(t, row), since, urgent, mayHaveWritten, stopReason, takenBy, missedPeriods };
}

function inspected(t: Translator, { decision }: StopEvidence): { item: string | null; seen: string }[] {
  return decision.probes.reports.flatMap(({ agent, at, lapsed, findings }) =>
    findings.map((finding) => {
      const seen = t(`probes.finding.${finding.probe}.${finding.result}`);
      const words = lapsed ? t("probes.lapsedFinding", { finding: seen }) : seen;
      return { item: itemOfFinding(finding), seen: words, ...finding, agent, at };
    }),
  );
}

function describeQuestion(t: Translator, stop: StopEvidence, { item, answer, given }: ChecklistItemView): object {
  const { decision, job } = stop;
  const { question, how, trap } = wordItem(t, decision, job.checks, item);
  const doubts = doubtsOf(decision, item);
  const isOwn = (finding: { item: string | null }): boolean => finding.item === item;
  return {
    item,
    question,
    howToCheck: how,
    commonMistake: trap,
    ...(doubts
      ? { itemsInDoubt: doubts.asked, itemsUnanswered: doubts.unanswered }
      : { answer: answer && given && { answer, by: given.by.name, at: given.at, note: given.note } }),
    hostInspection: [
      ...new Set(
        inspected(t, stop)
          .filter(isOwn)
          .map(({ seen }) => seen),
      ),
    ],
    findings: decision.findings.filter(isOwn).length,
  };
}

function describeRun(run: RunView): object {
  const { runId, status, startedAt, lastSeenAt, host, exitCode, failedStage, reason, notes } = run;
  const { input, artifact, effects, contradictions } = run;
  const ended = { runId, status, startedAt, lastSeenAt, host, exitCode, failedStage, reason };
  return { ...ended, notes, input, artifact, externalOperations: effects, contradictions };
}

/** What only a connector reads. */
const BOOKKEEPING = ["ref", "told", "definedFrom", "defined", "recorded"];

/** Each kind of source has a shape of its own. Its tasks, nodes or containers are entries too, so that they are paged. */
function sourceEntries(about: object, evidence: unknown): object[] {
  const fields = Object.entries(evidence ?? {}).filter(([name]) => !BOOKKEEPING.includes(name));
  const isParts = ([name, value]: [string, unknown]): boolean =>
    ["parts", "nodes"].includes(name) && Array.isArray(value);
  const parts = fields.filter(isParts).flatMap(([, list]) => list as unknown[]);
  const whole = Object.fromEntries(fields.filter((field) => !isParts(field)));
  return [{ ...about, ...whole }, ...parts.map((part) => ({ ...about, part }))];
}

function describeSource({ kind, name, status, fault, syncedAt, evidence }: JobSource, run?: RunView): object {
  const { url, warnings, notStarting } = (evidence.job ?? {}) as Partial<JobEvidence>;
  const attempt = ((run && evidence.runs[run.runId]) ?? {}) as Partial<AttemptEvidence>;
  const { command, willRetry, parts } = attempt;
  const failed = parts?.filter(({ tone }) => tone === "failed").map((part) => part.name);
  return {
    kind,
    name,
    status,
    fault,
    syncedAt,
    link: attempt.url ?? url,
    command,
    failed,
    willRetry,
    warnings,
    notStarting,
  };
}

/** What `read_stop_details` pages through, besides the records. */
export const PARTS = {
  questions: (t, stop) => listOf(questionsOf(stop.decision), (entry) => describeQuestion(t, stop, entry)),
  stages: (_, { decision: { stages, gate, doneStages, items } }) =>
    listOf(stages, ({ name, kind, progress }) => ({
      name,
      kind,
      progress,
      needs: needsOf(stages, name),
      countsAsDone: doneStages.includes(name) || undefined,
      aResumeRunsIt: gate.action === "resume" ? gate.run.includes(name) : undefined,
      items: items.find(({ stage }) => stage === name),
    })),
  runs: (_, { decision }) => listOf(decision.runs.toReversed(), describeRun),
  inspection: (t, stop) => listOf(inspected(t, stop)),
  source(_, { source, decision }) {
    if (!source) return listOf([]);
    const { job, runs } = source.evidence;
    const ofRuns = decision.runs
      .toReversed()
      .flatMap(({ runId }) => (runs[runId] ? sourceEntries({ runId }, runs[runId]) : []));
    return listOf([...ofRuns, ...sourceEntries({ about: "job" }, job)]);
  },
  findings: (_, { decision }) =>
    listOf(decision.findings.toReversed(), ({ by, item, text, at, outdated }) => ({
      item,
      text,
      assistant: by.name,
      at,
      outdated,
    })),
  notes: (_, { decision }) => listOf(decision.notes.toReversed(), ({ text, by, at }) => ({ text, by: by.name, at })),
} satisfies Record<string, (t: Translator, stop: StopEvidence) => LongList>;

/** The characters that the first page of each of these gets in the overview. */
const OVERVIEW = { questions: 6000, stages: 1500, inspection: 1500, findings: 2000 } as const;

export function describeStop(t: Translator, stop: StopEvidence, baseUrl: string): object {
  const { decision, job, source, otherRuns } = stop;
  const { gate, period, version, dueAt, since, breaches, upstream } = decision;
  const run = mainRun(decision);
  const agentOnline = job.agent?.online ?? false;
  const system = decision.system ?? "";
  const firstPages = Object.entries(OVERVIEW).map(([part, characters]) => [
    part,
    pageFrom(PARTS[part as keyof typeof OVERVIEW](t, stop), undefined, characters),
  ]);
  return {
    job: job.name,
    period,
    version,
    ...describeVerdict(t, decision, decision.state === "resuming" ? decision.orders.at(-1)?.fromStage : undefined),
    scheduledAt: dueAt,
    since,
    page: baseUrl + decisionPath(job.name, period),
    aboutTheJob: { description: job.description, owner: job.owner, runbook: job.runbook, schedule: job.schedule },
    needs: upstream,
    outsideExpectedRange: breaches,
    gate: {
      action: gate.action,
      run: gate.run,
      waitingFor: gate.waitingFor,
      blockers: gate.blockers.map(({ code }) => ({ code, message: t(`gate.blocker.${code}`, { system }) })),
      disagreements: gate.disagreements,
      handOffCauses: gate.handOffCauses,
    },
    mainRun: run && describeRun(run),
    runs: decision.runs.length + (otherRuns ? otherRuns.worked + otherRuns.refused : 0),
    notes: decision.notes.length,
    source: source && describeSource(source, run),
    host: { agentOnline, inspectionPending: agentOnline && decision.probes.waiting },
    ...Object.fromEntries(firstPages),
  };
}
