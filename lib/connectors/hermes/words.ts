import type { ResumeWords } from "@/lib/protocol/sources";

export const RESUME_WORDS: ResumeWords = {
  choice: { en: "Hermes, which reruns the whole job", ja: "Hermes（ジョブ全体を再実行する）" },
  how: {
    en: "A resume reruns the whole job with “hermes cron run”, through the agent {agent}, which is online.",
    ja: "再開はエージェント {agent}（オンライン）が「hermes cron run」で行い、ジョブ全体を再実行します。",
  },
  once: {
    en: "Hermes is called once and never again. It counts as done only when a new attempt completes.",
    ja: "Hermesの呼び出しは1回だけです。新しい実行が完了して初めて、成功として扱います。",
  },
  outOfScope: {
    en: "A rerun would do the work a second time. Check whether the result arrived. If it did not, send the saved output by hand, then close this period.",
    ja: "再実行すると同じ作業を繰り返します。結果が届いているかを確かめ、届いていなければ保存済みの出力を手作業で送ってからクローズしてください。",
  },
  agentAway: {
    how: {
      en: "A resume reruns the whole job with “hermes cron run”, but “resumegate sync hermes --watch” is not running on its host.",
      ja: "再開は「hermes cron run」でジョブ全体を再実行しますが、ホストで「resumegate sync hermes --watch」が動いていません。",
    },
    order: {
      en: "The order waits until “resumegate sync hermes --watch” is started on the host of Hermes.",
      ja: "Hermesのホストで「resumegate sync hermes --watch」が起動されるまで待機します。",
    },
  },
};
