import { reasonOf, type Phrase } from "@/lib/base/statement";
import { wordStatement } from "@/lib/i18n/word-statement";
import { batchWords, batchesOf, isUnderWay } from "@/lib/protocol/batches";
import { itemDetailPhrase } from "@/lib/protocol/item-detail";
import type { ItemView, StageItemsView } from "@/lib/protocol/items";
import { mainRun, type ChecklistItemView, type DecisionView, type RunView } from "@/lib/protocol/periods";
import { stateNameOf } from "@/lib/protocol/state-names";
import { wordBreach } from "@/lib/protocol/word-measures";
import { kindToAsk } from "@/lib/protocol/questions";
import { doubtsItem, itemKind, itemOfFinding } from "@/lib/rules/decision/checklist";
import { isLine, needsOf } from "@/lib/rules/decision/stage-graph";
import { sentenceStage } from "@/lib/rules/decision/stage-marks";
import type { Session } from "./session";
import { fill, translatorOf, type Words } from "./words";

type Catalogue = Words["checklist"]["item"];

export interface ItemWords {
  kind: ReturnType<typeof itemKind>["kind"];
  stage?: string;
  question: string;
  short: string;
  how?: string;
  trap?: string;
  ifNo: string;
}

export function itemWords({ job, words }: Session, decision: DecisionView, item: string): ItemWords {
  const { period, stages } = decision;
  const catalogue = words.checklist.item;
  const found = itemKind(item, { stages, checks: job.checks });
  if (found.kind === "custom") {
    const { question, howToCheck } = found.check;
    return { kind: "custom", question, short: question, how: howToCheck, ifNo: catalogue.custom.ifNo };
  }
  const { kind, stage } = found;
  const part = (name: keyof Catalogue["saved"]): string =>
    fill(catalogue[kindToAsk(decision, found)][name], { stage: stage ?? "", period, system: decision.system ?? "" });
  return {
    kind,
    stage,
    question: part("question"),
    short: part("short"),
    how: part("how"),
    trap: part("trap"),
    ifNo: part("ifNo"),
  };
}

type Step = { item: string; isOpen: boolean } & ({ entry: ChecklistItemView } | { items: StageItemsView });

/** The checklist, with one step for all of a stage's items in doubt. They follow the question whether a run is still going. */
export function checklistSteps({ job }: Session, { checklist, items, stages }: DecisionView): Step[] {
  const ofItems = items
    .filter(({ asked }) => asked > 0)
    .map((each): Step => ({ item: doubtsItem(each.stage), isOpen: each.unanswered > 0, items: each }));
  return checklist
    .filter(({ item }) => itemKind(item, { stages, checks: job.checks }).kind !== "item")
    .flatMap((entry) => [
      { item: entry.item, isOpen: entry.answer === null, entry },
      ...(entry.item === "not_running" ? ofItems : []),
    ]);
}

const say = (words: Words, phrase: Phrase): string => wordStatement(translatorOf(words), phrase);

export function describeItem({ words }: Session, item: ItemView): string {
  const { checklist, terminal } = words;
  const { id, asked, onlyReserved, isDoubtedAsNew, ref, finding, answer, given } = item;
  const known = [
    asked && onlyReserved && terminal.onlyReserved,
    asked && isDoubtedAsNew && terminal.doubtedAsNew,
    ref,
    finding &&
      joined(
        `${terminal.probe.check}: ${terminal.result[finding.result]}`,
        say(words, itemDetailPhrase(finding.detail ?? "")),
      ),
    answer && given && fill(terminal.stands, { name: given.by.name, answer: checklist.answer[answer] }),
  ].filter(Boolean);
  return known.length > 0 ? `${id}  (${known.join("; ")})` : id;
}

export type Fact = [label: string, value: string | null | undefined];

const started = ({ runs }: DecisionView): RunView[] => runs.filter(({ status }) => status !== "refused");

function joined(...parts: unknown[]): string {
  return parts.filter(Boolean).join(", ");
}

function fields(values: object | null | undefined): string {
  return joined(...Object.entries(values ?? {}).map(([name, value]) => value !== undefined && `${name}: ${value}`));
}

export function countLines({ states, locale }: Words, decision: DecisionView): string[] {
  return batchesOf(decision).map((batch) =>
    fill(states.batch.line, { stage: batch.stage, counts: batchWords(batch, locale, isUnderWay(decision)) }),
  );
}

/** A line of stages fits on one line of text. In any other graph, each stage has its own, with what it needs. */
function stageLines({ states, terminal }: Words, { stages }: DecisionView): string[] {
  const marked = ({ name, progress }: DecisionView["stages"][number]): string =>
    `${name} (${states.progress[progress]})`;
  if (isLine(stages)) return [stages.map(marked).join(" > ")];
  return stages.map((stage) => {
    const needs = needsOf(stages, stage.name).join(", ");
    return `  ${needs ? fill(terminal.stageNeeds, { stage: marked(stage), stages: needs }) : marked(stage)}`;
  });
}

export function whatHappened({ words, job: { owner, runbook } }: Session, decision: DecisionView): string[] {
  const { states, checklist, terminal } = words;
  const { job, period, state, reason, stages, orders } = decision;
  const stage = state === "resuming" ? orders.at(-1)?.fromStage : sentenceStage(state, stages)?.name;
  const run = mainRun(decision);
  return [
    `${job}, ${period}: ${states.state[stateNameOf(decision)]}`,
    fill(states.sentence[reason], { stage: stage ?? "" }),
    ...stageLines(words, decision),
    ...countLines(words, decision),
    ...(run?.reason ? [`${checklist.evidence.jobSaid}: ${say(words, reasonOf(run))}`] : []),
    ...(decision.breaches ?? []).map((breach) => wordBreach(translatorOf(words), breach)),
    ...(owner ? [`${terminal.owner}: ${owner}`] : []),
    ...(runbook ? [`${terminal.runbook}: ${runbook}`] : []),
    ...decision.notes.map(({ by, text }) => `${by.name}: ${text}`),
    ...decision.handoffs
      .filter(({ status }) => status !== "withdrawn")
      .map(({ to, condition }) => `${checklist.evidence.resumeWhen} (${to.name}): ${condition}`),
  ];
}

export function recordedFacts({ words, job }: Session, decision: DecisionView, item: ItemWords): Fact[] {
  const { evidence } = words.checklist;
  const run = mainRun(decision);
  switch (item.kind) {
    case "was_due":
      return [
        [evidence.dueAt, decision.dueAt],
        [evidence.schedule, fields(job.schedule)],
      ];
    case "host_ready":
    case "not_running":
      return runFacts(words, decision);
    case "input_ready":
      return [[evidence.input, fields(run?.input)]];
    case "saved":
    case "sent":
      return started(decision).flatMap((each) => stageFacts(words, each, item));
    case "notepad_agrees":
      return [
        ...Object.entries(job.notepad ?? {}).map(([key, value]): Fact => [evidence.notepadNow, `${key} = ${value}`]),
        [evidence.notepadOfRun, fields(run?.notepad)],
      ];
    case "upstream_ready":
      return decision.upstream.map((needed): Fact => [needed.job, needed.period]);
    case "newer_safe":
      return [[evidence.writesTo, run?.artifact.location]];
    case "resend_allowed":
      return [
        [evidence.stopped, decision.since],
        [evidence.owner, run?.nextOwner],
        [evidence.resumeWhen, run?.resumeWhen],
      ];
    case "same_work":
      return [
        [evidence.period, decision.period],
        [evidence.dueAt, decision.dueAt],
      ];
    case "custom":
      return [[evidence.period, decision.period]];
    case "rest_done":
      return runFacts(words, decision);
    case "items":
    case "item":
    case "vanished":
    case "rest_safe":
      return [];
  }
}

function runFacts({ states, checklist: { evidence } }: Words, decision: DecisionView): Fact[] {
  const describe = ({ runId, status, exitCode, host, lastSeenAt }: RunView): string =>
    joined(
      runId,
      states.runStatus[status],
      exitCode !== null && fill(evidence.exitCode, { code: String(exitCode) }),
      host,
      lastSeenAt,
    );
  return [
    ...started(decision).map((run): Fact => [evidence.run, describe(run)]),
    ...decision.orders
      .filter(({ status, runId }) => status === "unknown" && !runId)
      .map(({ claimedBy, via }): Fact => [evidence.order, fill(evidence.silentOrder, { agent: claimedBy ?? via })]),
  ];
}

function stageFacts({ states, checklist: { evidence } }: Words, run: RunView, { kind, stage }: ItemWords): Fact[] {
  const progress = run.stages.find(({ name }) => name === stage)?.progress;
  return [
    [evidence.run, joined(run.runId, progress && `${stage} (${states.progress[progress]})`)],
    [evidence.writesTo, kind === "saved" ? fields(run.artifact) : null],
    ...run.effects
      .filter((effect) => effect.stage === stage)
      .map(({ key, state, ref }): Fact => [
        evidence.destination,
        joined(key !== "default" && key, states.effect[state], ref),
      ]),
  ];
}

export function probeFacts({ words }: Session, decision: DecisionView, item: string): Fact[] {
  const { terminal } = words;
  return decision.probes.reports.flatMap(({ agent, at, lapsed, findings }) =>
    findings
      .filter((finding) => itemOfFinding(finding) === item)
      .map(({ probe, result, stage, detail, detailStatement, ...rest }): Fact => {
        const said = say(words, detailStatement ?? detail ?? "");
        const seen = joined(`${terminal.probe[probe]}: ${terminal.result[result]}`, stage, said, fields(rest));
        const advice = probe === "host_up" && result === "absent" ? ` ${terminal.hostWasOff}` : "";
        return [terminal.finding, `${seen} (${joined(agent, at, lapsed && terminal.lapsed)})${advice}`];
      }),
  );
}

export function assistantFacts(
  { words: { terminal } }: Session,
  { findings = [] }: DecisionView,
  item: string,
): Fact[] {
  const marks = { new_facts: terminal.factsChanged, lapsed: terminal.lapsed };
  // On one line, so that its text cannot pass for a line of ours.
  return findings
    .filter((each) => each.item === item)
    .map(({ by, text, at, outdated }) => [
      fill(terminal.assistantFinding, { name: by.name }),
      `${text.replace(/\s+/g, " ")} (${joined(at, outdated && marks[outdated])})`,
    ]);
}
