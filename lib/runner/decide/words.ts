import { checklist as checklistEn } from "@/lib/i18n/en/checklist";
import { gate as gateEn } from "@/lib/i18n/en/gate";
import { states as statesEn } from "@/lib/i18n/en/states";
import { checklist as checklistJa } from "@/lib/i18n/ja/checklist";
import { gate as gateJa } from "@/lib/i18n/ja/gate";
import { states as statesJa } from "@/lib/i18n/ja/states";
import type { Translation } from "@/lib/i18n/ja/translation";
import type { Environment } from "@/lib/runner/system/environment";

// The questions are the pages' own. Only what belongs to a terminal is worded here.

const terminalEn = {
  needsPerson:
    "Only a person can decide, and RESUMEGATE_TOKEN is a {kind} token. Use your own token, which an admin can make.",
  needsToken: "RESUMEGATE_TOKEN is not set. Give your own token, which an admin can make.",
  needsResponder: "Deciding needs the role responder or above. You are a viewer.",
  noStops: "{job} has no open stop.",
  pickStop: "Which period? Give its number:",
  pickStage: "Start at which stage? Give its number:",
  notJoined: "{name} (has not joined)",
  pickPerson: "Hand off to whom? Give their number:",
  pickFrom: "Give a number from 1 to {most}, or q to leave.",
  answer: "y = yes, n = no, u = can't tell, c = check again, q = leave:",
  stands: "{name} answered: {answer}. Enter keeps that.",
  notAnAnswer: "Give y, n, u, c or q.",
  checking: "Asking the host to look again…",
  noAgentAnswer: "No agent has answered yet.",
  again: 'Type "again" to go through the checklist again:',
  confirm: 'Type "{word}" to confirm. Anything else leaves it as it is:',
  reason: "Reason:",
  condition: "What would allow a resume:",
  giveText: "Give a few words, at most 2,000 characters.",
  willRun: "Runs: {stages}",
  willSend: "Sends out: {stages}",
  ordered: "The resume is ordered. It is not done until the new run says so.",
  runThis: "Run this on the job's host: resumegate resume {order}",
  closed: "Closed as done. Nothing was run.",
  handedOff: "Handed off to {name}. Nothing was run. Make sure that they know.",
  left: "Nothing was decided. The answers so far are kept.",
  otherWays: "To skip it, repair it by hand or hand it off: {link}",
  disagrees: "What the host found contradicts the checklist about {item}.",
  finding: "Probe",
  lapsed: "too old to rely on",
  probe: {
    process: "a live process",
    host_up: "the host was up",
    input: "the input",
    artifact: "the file",
    check: "its check",
  },
  result: {
    found: "found",
    absent: "certainly absent",
    differs: "differs from the record",
    cannot_tell: "cannot tell",
  },
  hostWasOff: "The host was off at the time, so moving the job may help.",
} as const;

const terminalJa: Translation<typeof terminalEn> = {
  needsPerson:
    "判断できるのは人だけですが、RESUMEGATE_TOKEN は {kind} トークンです。自分のトークンを使ってください（管理者が発行できます）。",
  needsToken: "RESUMEGATE_TOKEN が未設定です。自分のトークンを設定してください（管理者が発行できます）。",
  needsResponder: "判断には対応者以上の権限が必要です。あなたは閲覧者です。",
  noStops: "{job} に未対応の停止はありません。",
  pickStop: "どの対象期間ですか。番号:",
  pickStage: "どの工程から始めますか。番号:",
  notJoined: "{name}（未参加）",
  pickPerson: "誰に引き継ぎますか。番号:",
  pickFrom: "1 から {most} の番号を入力してください。q で終了します。",
  answer: "y = はい、n = いいえ、u = わからない、c = 再確認、q = 終了:",
  stands: "{name} の回答: {answer}。Enter でそのままにします。",
  notAnAnswer: "y、n、u、c、q のどれかを入力してください。",
  checking: "ホストに再確認を依頼しています…",
  noAgentAnswer: "エージェントからの応答はまだありません。",
  again: "確認をやり直すには again と入力してください:",
  confirm: "確定するには {word} と入力してください。それ以外では何もしません:",
  reason: "理由:",
  condition: "再開できる条件:",
  giveText: "2,000 文字以内で入力してください。",
  willRun: "実行する工程: {stages}",
  willSend: "外部へ送る工程: {stages}",
  ordered: "再開を指示しました。新しい実行が完了を報告するまでは未完了です。",
  runThis: "ジョブのホストで実行してください: resumegate resume {order}",
  closed: "完了済みとして閉じました。何も実行していません。",
  handedOff: "{name} に引き継ぎました。何も実行していません。本人に伝わったことを確かめてください。",
  left: "判断は確定していません。ここまでの回答は保存されています。",
  otherWays: "スキップ、手動での修復、引き継ぎはこちら: {link}",
  disagrees: "ホストの確認結果が、チェックリストの「{item}」と食い違っています。",
  finding: "自動確認",
  lapsed: "古いため根拠になりません",
  probe: {
    process: "動作中のプロセス",
    host_up: "ホストの稼働",
    input: "入力",
    artifact: "ファイル",
    check: "確認コマンド",
  },
  result: { found: "あり", absent: "確かになし", differs: "記録と異なる", cannot_tell: "わからない" },
  hostWasOff: "その時刻にホストは停止していました。ジョブの移設が役立つかもしれません。",
};

const ENGLISH = { checklist: checklistEn, gate: gateEn, states: statesEn, terminal: terminalEn };
export type Words = Translation<typeof ENGLISH>;

export function wordsFor({ LC_ALL, LC_MESSAGES, LANG }: Environment): Words {
  const isJapanese = /^ja([_.-]|$)/i.test(LC_ALL || LC_MESSAGES || LANG || "");
  return isJapanese ? { checklist: checklistJa, gate: gateJa, states: statesJa, terminal: terminalJa } : ENGLISH;
}

export function fill(message: string, values: Record<string, string | number>): string {
  return message.replace(/\{(\w+)\}/g, (whole, name: string) => String(values[name] ?? whole));
}
