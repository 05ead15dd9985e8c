import type { probes as english } from "../en/probes";
import type { Translation } from "./translation";

export const probes: Translation<typeof english> = {
  findings: "ホスト調査",
  host: "ホストの状況",
  checkAgain: "再調査",
  contradicted: "回答と食い違い",
  lapsedFinding: "期限切れ: {finding}",
  bytes: "{count, number}バイト",
  booted: "起動 <time></time>",
  status: {
    checked: "{agent} のエージェントがホストを調査しました（<ago></ago>）。",
    lapsed: "{agent} の調査結果（<ago></ago>）は古いため、根拠にできません。",
    waiting: "{agent} がホストを調査するのを待っています。",
    waitingAgain: "{agent} の再調査を待っています。表示中の結果は前回（<ago></ago>）のものです。",
    noAgent: "オンラインのエージェントがないため、ホスト調査は行われていません。ご自身で確認してください。",
    agentAway: "再調査できるエージェントがありません。表示中の結果は前回（<ago></ago>）のものです。",
  },
  finding: {
    process: {
      found: "プロセスが動作中",
      absent: "動作中のプロセスなし",
      differs: "プロセスが記録と不一致",
      cannot_tell: "動作中か判定できません",
    },
    host_up: {
      found: "予定時刻にホストは稼働中",
      absent: "予定時刻にホストは電源オフ",
      differs: "ホストが記録と不一致",
      cannot_tell: "稼働していたか判定できません",
    },
    input: {
      found: "入力は読み取り可能",
      absent: "入力なし",
      differs: "入力に変更あり",
      cannot_tell: "入力の有無を判定できません",
    },
    artifact: {
      found: "ファイルあり",
      absent: "ファイルなし",
      differs: "ファイルが記録と不一致",
      cannot_tell: "ファイルが完全か判定できません",
    },
    check: {
      found: "出力先にあり",
      absent: "出力先になし",
      differs: "出力先が記録と不一致",
      cannot_tell: "届いたか判定できません",
    },
  },
  disagrees: {
    answer: "{item}への回答は「{answer}」ですが、ホスト調査の結果は「{finding}」です。",
    record: "{item}は記録にありませんが、ホスト調査の結果は「{finding}」です。",
    liftAnswer: "回答を訂正するか、ホスト側の問題を修正してから再調査すると解除されます。",
    liftRecord:
      "再開すると二重に書き込みます。不要なものなら取り除いて再調査してください。そうでなければ、引き継ぐか、手作業で対応済みとしてクローズします。",
  },
  move: {
    hostOff: "予定時刻にホストの電源が切れていました",
    mayHelp: "常時稼働のホストにジョブを移すと、改善する可能性があります。",
    willNot: "ホストは稼働していたため、原因は別にあります。ジョブを別のホストに移しても解決しません。",
    unknown: "ホストの電源が切れていたかは分かりません。ジョブの移設が有効なのは、切れていた場合だけです。",
  },
};
