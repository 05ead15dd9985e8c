import { chains as chainsEn } from "@/lib/i18n/en/chains";
import { plans as plansEn } from "@/lib/i18n/en/plans";
import { chains as chainsJa } from "@/lib/i18n/ja/chains";
import { plans as plansJa } from "@/lib/i18n/ja/plans";
import type { Translation } from "@/lib/i18n/ja/translation";
import type { PlanRequest } from "@/lib/protocol/plans";
import type { Environment } from "@/lib/runner/system/environment";
import { fill, wordsFor, type Words } from "./words";

// The steps, the questions and the stops are the pages' own words. Only what belongs to a terminal is worded here.

const commandEn = {
  needsResponder: "You are a viewer. Ask an admin for the responder role, which this needs.",
  needs: "Needs",
  runs: "Runs",
  reuses: "Reuses",
  blocked: "Blocked",
  covers: "Steps that it covers",
  answer: "y = yes, n = no, q = quit:",
  otherPlan: "A step belongs to another plan. Finish or cancel that plan, or choose other periods.",
  ownChecklist: "A step needs its own checklist. Complete that with resumegate decide, or on its page.",
  nothing: "No step would run. Choose other periods, or add --redo to run finished ones again.",
  leadContinues: "This plan repeats writes, so only a lead can continue it.",
  variables: "These variables have different values in the job's latest start: {names}. Add --latest-env to use those.",
  changed: "Something has changed since the preview. Run the command again to see the current steps.",
  notStarted: "Nothing was started.",
  plan: "Plan {id}: {link}",
  toContinue: "To continue: resumegate plans continue {id}",
  following: "Following the plan. It keeps running if you press Ctrl-C.",
  instructions: "Its page says what to run: {link}",
  none: "There are no plans yet.",
} as const;

const commandJa: Translation<typeof commandEn> = {
  needsResponder: "この操作には対応者以上の権限が必要です。あなたは閲覧者です。",
  needs: "先行ジョブ",
  runs: "実行する工程",
  reuses: "結果を再利用する工程",
  blocked: "実行できない条件",
  covers: "該当するステップ数",
  answer: "y = はい、n = いいえ、q = 終了:",
  otherPlan: "別のプランに含まれるステップがあります。そのプランを完了させるか取り消すか、範囲を変えてください。",
  ownChecklist: "個別の確認が必要なステップがあります。resumegate decide か、そのページで確認を済ませてください。",
  nothing: "実行するステップがありません。範囲を変えるか、完了済みの分をやり直すなら --redo を付けてください。",
  leadContinues: "書き込みをやり直すプランのため、続行できるのは責任者だけです。",
  variables: "次の環境変数は、直近の起動で値が変わっています: {names}。その値を使うには --latest-env を付けます。",
  changed: "プレビューの後に状況が変わりました。もう一度コマンドを実行して、現在の状況を確認してください。",
  notStarted: "何も開始していません。",
  plan: "プラン {id}: {link}",
  toContinue: "続行するには: resumegate plans continue {id}",
  following: "進行状況を表示します。Ctrl-C で抜けてもプランは続きます。",
  instructions: "実行の手順はこちら: {link}",
  none: "実行プランはまだありません。",
};

const ENGLISH = { plans: plansEn, summary: chainsEn.plan, command: commandEn };
export type PlanWords = Words & Translation<typeof ENGLISH>;

export function planWordsFor(env: Environment): PlanWords {
  const words = wordsFor(env);
  const japanese = { plans: plansJa, summary: chainsJa.plan, command: commandJa };
  return { ...words, ...(words.locale === "ja" ? japanese : ENGLISH) };
}

/** Such as "orders 2026-10-01 to 2026-10-05". */
export function requestWords({ summary }: PlanWords, { job, from, to }: PlanRequest): string {
  return `${job} ${from === to ? from : fill(summary.range, { from, to })}`;
}

/** Such as "Done: 3, Failed: 1". It leaves out the kinds that no step has. */
export function tallyWords<Kind extends string>(names: Record<Kind, string>, count: (kind: Kind) => number): string {
  return (Object.keys(names) as Kind[])
    .filter((kind) => count(kind) > 0)
    .map((kind) => `${names[kind]}: ${count(kind).toLocaleString("en")}`)
    .join(", ");
}
