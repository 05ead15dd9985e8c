import { checklist as checklistEn } from "@/lib/i18n/en/checklist";
import { gate as gateEn } from "@/lib/i18n/en/gate";
import { states as statesEn } from "@/lib/i18n/en/states";
import { checklist as checklistJa } from "@/lib/i18n/ja/checklist";
import { gate as gateJa } from "@/lib/i18n/ja/gate";
import { states as statesJa } from "@/lib/i18n/ja/states";
import type { Translation } from "@/lib/i18n/ja/translation";
import type { Locale } from "@/lib/i18n/locales";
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
  answerOrPartly: "y = yes, n = no, p = partly, u = can't tell, c = check again, q = leave:",
  answerMany:
    'e = answer each, i = paste the IDs that arrived, "all y", "all n" or "all u" = yes, no or can\'t tell for all {count}, c = check again, q = leave:',
  keepAnswers: "Enter = keep these answers, e = answer each again, c = check again, q = leave:",
  stands: "{name} answered: {answer}.",
  enterKeeps: "Enter keeps that.",
  notAnAnswer: "That is not one of the choices.",
  moreItems: "…and {count} more",
  onlyReserved: "reserved, and perhaps never begun",
  doubtedAsNew: "a new ID, which may have been sent under another spelling",
  restInDoubt: "The run may have gone on without reporting, so the items that it had not reached are in doubt too.",
  pasteIds: "Paste the IDs that arrived, one a line. An empty line ends the list.",
  pasted: "Answered Yes: {count}.",
  pastedNotInDoubt: "Not in doubt, so left as they were: {count} ({ids}).",
  pastedUnknown: "Not in this list: {count} ({ids}).",
  continueWith: "Continue with {count} in “{stage}”, and skip {skipped}.",
  leaveOut: "Instead of handing off, you can leave these items out on the period's page: {link}",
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
  nothingLeft: "Every item is done or has been left out",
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
  answerOrPartly: "y = はい、n = いいえ、p = 一部だけ、u = わからない、c = 再確認、q = 終了:",
  answerMany:
    "e = 1件ずつ回答、i = 届いたIDを貼り付け、all y／all n／all u = {count}件すべてに はい／いいえ／わからない、c = 再確認、q = 終了:",
  keepAnswers: "Enter = この回答のまま、e = 1件ずつ回答し直す、c = 再確認、q = 終了:",
  stands: "{name} の回答: {answer}。",
  enterKeeps: "Enter でそのままにします。",
  notAnAnswer: "選択肢のどれかを入力してください。",
  moreItems: "ほか{count}件",
  onlyReserved: "予約のみで、未着手の可能性あり",
  doubtedAsNew: "新しいID。別の表記で送信済みの可能性あり",
  restInDoubt: "報告のないまま処理が進んだ可能性があるため、未着手に見えるアイテムも結果不明として扱います。",
  pasteIds: "届いたIDを1行に1件ずつ貼り付けてください。空行で終了します。",
  pasted: "{count}件に「はい」と回答しました。",
  pastedNotInDoubt: "結果不明ではないため、変更していません: {count}件（{ids}）",
  pastedUnknown: "このリストにありません: {count}件（{ids}）",
  continueWith: "「{stage}」の{count}件で続行し、{skipped}件は飛ばします。",
  leaveOut: "引き継ぐ代わりに、判断画面でこれらのアイテムを除外することもできます: {link}",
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
  nothingLeft: "アイテムはすべて、完了したか除外されています",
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
export type Words = Translation<typeof ENGLISH> & { locale: Locale };

export function wordsFor({ LC_ALL, LC_MESSAGES, LANG }: Environment): Words {
  const isJapanese = /^ja([_.-]|$)/i.test(LC_ALL || LC_MESSAGES || LANG || "");
  return isJapanese
    ? { checklist: checklistJa, gate: gateJa, states: statesJa, terminal: terminalJa, locale: "ja" }
    : { ...ENGLISH, locale: "en" };
}

export function fill(message: string, values: Record<string, string | number>): string {
  return message.replace(/\{(\w+)\}/g, (whole, name: string) => (values[name] ?? whole).toLocaleString("en"));
}
