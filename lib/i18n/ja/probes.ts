import type { probes as english } from "../en/probes";
import type { Translation } from "./translation";

export const probes: Translation<typeof english> = {
  findings: "ホストでの確認結果",
  host: "ホストの状況",
  checkAgain: "再確認",
  contradicted: "回答と食い違い",
  lapsedFinding: "期限切れ: {finding}",
  bytes: "{count, number}バイト",
  booted: "起動 <time></time>",
  status: {
    checked: "{agent} で確認済み（<ago></ago>）",
    lapsed: "{agent} の確認結果（<ago></ago>）は古いため、根拠にできません。",
    waiting: "{agent} の確認を待っています。",
    waitingAgain: "{agent} の再確認を待っています。表示中の結果は前回（<ago></ago>）のものです。",
    noAgent: "オンラインのエージェントがないため、自動確認は行われていません。",
    agentAway: "再確認できるエージェントがありません。表示中の結果は前回（<ago></ago>）のものです。",
  },
  finding: {
    process: {
      found: "プロセスが動作中",
      absent: "残存プロセスなし",
      differs: "プロセスが記録と不一致",
      cannot_tell: "プロセス: 判定できず",
    },
    host_up: {
      found: "予定時刻にホストは稼働",
      absent: "予定時刻にホストは停止",
      differs: "ホストが記録と不一致",
      cannot_tell: "稼働状況: 判定できず",
    },
    input: {
      found: "入力は読み取り可能",
      absent: "入力なし",
      differs: "入力に変更あり",
      cannot_tell: "入力: 判定できず",
    },
    artifact: {
      found: "ファイルあり",
      absent: "ファイルなし",
      differs: "ファイルが記録と不一致",
      cannot_tell: "ファイル: 判定できず",
    },
    check: {
      found: "出力先にあり",
      absent: "出力先になし",
      differs: "出力先が記録と不一致",
      cannot_tell: "出力先: 判定できず",
    },
  },
  disagrees: {
    answer: "{item}への回答は「{answer}」ですが、ホストの確認結果は「{finding}」です。",
    record: "{item}は記録にありませんが、ホストの確認結果は「{finding}」です。",
    liftAnswer: "回答を直すか、ホスト側を直してから再確認すると解除されます。",
    liftRecord:
      "再開すると二重に書き込みます。不要なものなら取り除いて再確認してください。そうでなければ、引き継ぐか、手作業で対応済みとしてクローズします。",
  },
  move: {
    hostOff: "予定時刻にホストが停止していました",
    mayHelp: "常時稼働のホストにジョブを移すと、改善する可能性があります。",
    willNot: "ホストは稼働していたため、原因は別にあります。ジョブを別のホストに移しても解決しません。",
    unknown: "ホストが停止していたかは分かりません。ジョブの移設が有効なのは、停止していた場合だけです。",
  },
};
