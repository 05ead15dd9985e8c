import { checklist as checklistEn } from "@/lib/i18n/en/checklist";
import { common as commonEn } from "@/lib/i18n/en/common";
import { gate as gateEn } from "@/lib/i18n/en/gate";
import { hostSays as hostSaysEn } from "@/lib/i18n/en/host-says";
import { ranges as rangesEn } from "@/lib/i18n/en/ranges";
import { states as statesEn } from "@/lib/i18n/en/states";
import { checklist as checklistJa } from "@/lib/i18n/ja/checklist";
import { common as commonJa } from "@/lib/i18n/ja/common";
import { gate as gateJa } from "@/lib/i18n/ja/gate";
import { hostSays as hostSaysJa } from "@/lib/i18n/ja/host-says";
import { ranges as rangesJa } from "@/lib/i18n/ja/ranges";
import { states as statesJa } from "@/lib/i18n/ja/states";
import type { Translation } from "@/lib/i18n/ja/translation";
import type { Locale } from "@/lib/i18n/locales";
import type { Translator } from "@/lib/i18n/translator";
import type { Environment } from "@/lib/runner/system/environment";

// The questions are the pages' own. Only what belongs to a terminal is worded here.

const terminalEn = {
  needsPerson:
    "Only a person can decide, and RESUMEGATE_TOKEN is a {kind} token. Use your own token, which an admin can create in Settings.",
  needsToken: "RESUMEGATE_TOKEN is not set. Set it to your own token, which an admin can create in Settings.",
  needsResponder: "You are a viewer. Ask an admin for the responder role, which deciding needs.",
  owner: "Owner",
  runbook: "Runbook",
  acceptOrDispute: 'Type "accept" or "dispute", or q to quit:',
  accepted: "You accepted the success. The period counts as succeeded.",
  disputed: "You disputed the success. Nothing was run. The checklist for running it again follows.",
  noStops: "{job} has no open stop.",
  pickStop: "Which period? Enter its number:",
  lastOfSpan: "the last of {count} such periods from {from}",
  pickStage: "Start at which stage? Enter its number:",
  pickStages: "Run which stages? Enter the number of their line:",
  notJoined: "{name} (has not joined)",
  pickPerson: "Hand off to whom? Enter their number:",
  pickFrom: "Enter a number from 1 to {most}, or q to quit.",
  answer: "y = yes, n = no, u = can't tell, c = inspect the host again, q = quit:",
  answerOrPartly: "y = yes, n = no, p = partly, u = can't tell, c = inspect the host again, q = quit:",
  answerMany:
    'e = answer each, i = paste the IDs that arrived, "all y", "all n" or "all u" = yes, no or can\'t tell for all {count}, c = inspect the host again, q = quit:',
  keepAnswers: "Enter = keep these answers, e = answer each again, c = inspect the host again, q = quit:",
  stands: "{name} answered: {answer}.",
  enterKeeps: "Press Enter to keep that answer.",
  notAnAnswer: "That is not one of the choices.",
  moreItems: "…and {count} more",
  onlyReserved: "reserved, and possibly never started",
  doubtedAsNew: "a new ID, which may have been sent under another spelling",
  restInDoubt: "The run may have gone on without reporting, so the items that it had not reached are in doubt too.",
  pasteIds: "Paste the IDs that arrived, one per line. An empty line ends the list.",
  pasted: "Answered Yes: {count}.",
  pastedNotInDoubt: "Not in doubt, so left as they were: {count} ({ids}).",
  pastedUnknown: "Not in this list: {count} ({ids}).",
  continueWith: "Continue with {count} in “{stage}”, and skip {skipped}.",
  leaveOut: "Instead of handing off, you can leave these items out on the period's page: {link}",
  checking: "Asking the agent to inspect the host again…",
  noAgentAnswer: "No agent has answered yet.",
  again: 'Type "again" to go through the checklist again:',
  confirm: 'Type "{word}" to confirm. Anything else cancels:',
  reason: "Reason:",
  condition: "What has to be true before it can be resumed:",
  giveText: "Enter a few words, at most 2,000 characters.",
  willRun: "Stages that will run: {stages}",
  assistantFinding: "From the AI assistant {name}",
  factsChanged: "the facts have changed since",
  willReuse: "Stages that are reused, and will not run: {stages}",
  stageNeeds: "{stage}, which needs {stages}",
  willSend: "Stages with external operations: {stages}",
  ordered: "The resume was requested. The period is not done until the new run reports success.",
  runThis: "Run this on the job's host: resumegate resume {order}",
  nothingLeft: "Every item is done or has been left out",
  closed: "Closed as done. Nothing was run.",
  handedOff: "Handed off to {name}. Nothing was run. Make sure that they know.",
  left: "Nothing was decided. Your answers so far are saved.",
  otherWays: "To skip it, fix it by hand or hand it off: {link}",
  disagrees: "What the host found contradicts the checklist about {item}.",
  finding: "Host inspection",
  lapsed: "too old to rely on",
  probe: {
    process: "a live process",
    host_up: "the host was up",
    input: "the input",
    artifact: "the file",
    check: "the inspection command",
  },
  result: {
    found: "found",
    absent: "certainly absent",
    differs: "differs from the record",
    cannot_tell: "cannot tell",
  },
  hostWasOff: "The host was off at the time, so moving the job to a host that stays on may help.",
} as const;

const terminalJa: Translation<typeof terminalEn> = {
  needsPerson:
    "判断できるのは人だけですが、RESUMEGATE_TOKEN は {kind} トークンです。自分のトークンを使ってください（管理者が発行できます）。",
  needsToken: "RESUMEGATE_TOKEN が未設定です。自分のトークンを設定してください（管理者が発行できます）。",
  needsResponder: "判断には対応者以上の権限が必要です。あなたは閲覧者です。",
  owner: "オーナー",
  runbook: "手順書",
  acceptOrDispute: "成功として受け入れるには accept、異議を出すには dispute と入力してください。q で終了します:",
  accepted: "成功として受け入れました。この対象期間は成功として扱われます。",
  disputed: "成功に異議を出しました。何も実行していません。続いて、再実行のためのチェックリストに進みます。",
  noStops: "{job} に未対応の停止はありません。",
  pickStop: "どの対象期間ですか。番号:",
  lastOfSpan: "{from} から続く対象期間{count}件の最後",
  pickStage: "どの工程から始めますか。番号:",
  pickStages: "どの工程を実行しますか。行の番号:",
  notJoined: "{name}（未参加）",
  pickPerson: "誰に引き継ぎますか。番号:",
  pickFrom: "1 から {most} の番号を入力してください。q で終了します。",
  answer: "y = はい、n = いいえ、u = わからない、c = ホストを再調査、q = 終了:",
  answerOrPartly: "y = はい、n = いいえ、p = 一部だけ、u = わからない、c = ホストを再調査、q = 終了:",
  answerMany:
    "e = 1件ずつ回答、i = 届いたIDを貼り付け、all y／all n／all u = {count}件すべてに はい／いいえ／わからない、c = ホストを再調査、q = 終了:",
  keepAnswers: "Enter = この回答のまま、e = 1件ずつ回答し直す、c = ホストを再調査、q = 終了:",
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
  continueWith: "「{stage}」の{count}件で続行し、{skipped}件はスキップします。",
  leaveOut: "引き継ぐ代わりに、判断画面でこれらのアイテムを除外することもできます: {link}",
  checking: "ホストの再調査をエージェントに依頼しています…",
  noAgentAnswer: "エージェントからの応答はまだありません。",
  again: "確認をやり直すには again と入力してください:",
  confirm: "確定するには {word} と入力してください。それ以外では何もしません:",
  reason: "理由:",
  condition: "再開できる条件:",
  giveText: "2,000 文字以内で入力してください。",
  willRun: "実行する工程: {stages}",
  assistantFinding: "AIアシスタント {name} の所見",
  factsChanged: "その後、状況が変わりました",
  willReuse: "結果を再利用し、実行しない工程: {stages}",
  stageNeeds: "{stage}、先行工程: {stages}",
  willSend: "外部へ送る工程: {stages}",
  ordered: "再開をリクエストしました。新しい実行が成功を報告するまでは未完了です。",
  runThis: "ジョブのホストで実行してください: resumegate resume {order}",
  nothingLeft: "アイテムはすべて、完了したか除外されています",
  closed: "完了済みとしてクローズしました。何も実行していません。",
  handedOff: "{name} に引き継ぎました。何も実行していません。本人に伝わったことを確かめてください。",
  left: "判断は確定していません。ここまでの回答は保存されています。",
  otherWays: "スキップ、手作業での修正、引き継ぎはこちら: {link}",
  disagrees: "ホスト調査の結果が、チェックリストの「{item}」と食い違っています。",
  finding: "ホスト調査",
  lapsed: "古いため根拠になりません",
  probe: {
    process: "動作中のプロセス",
    host_up: "ホストの稼働",
    input: "入力",
    artifact: "ファイル",
    check: "調査コマンド",
  },
  result: { found: "あり", absent: "確かになし", differs: "記録と異なる", cannot_tell: "わからない" },
  hostWasOff: "その時刻にホストは停止していました。ジョブの移設が役立つかもしれません。",
};

const ENGLISH = {
  checklist: checklistEn,
  common: { duration: commonEn.duration },
  gate: gateEn,
  hostSays: hostSaysEn,
  ranges: rangesEn,
  states: statesEn,
  terminal: terminalEn,
};
export type Words = Translation<typeof ENGLISH> & { locale: Locale };

export function wordsFor({ LC_ALL, LC_MESSAGES, LANG }: Environment): Words {
  const isJapanese = /^ja([_.-]|$)/i.test(LC_ALL || LC_MESSAGES || LANG || "");
  return isJapanese
    ? {
        checklist: checklistJa,
        common: { duration: commonJa.duration },
        gate: gateJa,
        hostSays: hostSaysJa,
        ranges: rangesJa,
        states: statesJa,
        terminal: terminalJa,
        locale: "ja",
      }
    : { ...ENGLISH, locale: "en" };
}

const COUNTED = /\{n, (?:number|plural, (?:one \{(.*?)\} )?other \{(.*?)\})\}/g;

/** Stands in for a page's translator, whose formatter is too large for a host. It knows statements and measures. */
export function translatorOf(words: Words): Translator {
  const raw = (code: string): unknown =>
    code.split(".").reduce<unknown>((part, name) => (Object(part) as Record<string, unknown>)[name], words);
  const t = (code: string, values: Record<string, string | number> = {}): string => {
    const n = values.n?.toLocaleString("en") ?? "";
    return String(raw(code))
      .replace(COUNTED, (_, one?: string, other = "#") => ((n === "1" && one) || String(other)).replace("#", n))
      .replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));
  };
  return Object.assign(t, { raw, has: (code: string) => raw(code) !== undefined }) as unknown as Translator;
}

export function fill(message: string, values: Record<string, string | number>): string {
  return message.replace(/\{(\w+)\}/g, (whole, name: string) => (values[name] ?? whole).toLocaleString("en"));
}
