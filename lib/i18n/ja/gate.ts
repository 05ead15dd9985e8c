import type { gate as english } from "../en/gate";
import type { Translation } from "./translation";

export const gate: Translation<typeof english> = {
  resume: "再開",
  resumeFrom: "「{stage}」から再開",
  continueWith: "残り{count, number}件を続行",
  close: "完了済みとしてクローズ",
  handOff: "引き継ぐ",
  waiting: "再開するには、あと{count, number}問の回答が必要です",
  toConfirm: "未回答: {items}",
  answeredNo: "「いいえ」の回答があるため、再開できません",
  blocked: "回答は揃いましたが、ほかの理由で再開できません",
  unsafe: "安全に再開できません",
  ready: {
    title: "再開できます",
    body: "「{stage}」から始めます。それより前の工程は再実行しません。",
    toContinue: "続行できます",
    continues: "「{stage}」から始め、済んだアイテムと除外したアイテムは飛ばします。",
    repeats: "最初からやり直す工程: {stages}",
    approved: "{name}さんが承認済みです。",
  },
  oneStep: {
    title: "再実行しても安全なジョブです",
    body: "チェックリストなしで再開できます。そのままにしても、次に成功するとクローズされます。",
  },
  notBegun: {
    lead: "記録上、次の工程は実行されていません: {stages}",
    confirm: "{count, number}工程まとめて「未実施」と回答",
  },
  sameWork: {
    label: "常にそうなる場合",
    link: "ジョブの設定で指定する",
  },
  restSafe: {
    label: "常に安全な場合",
  },
  allDone: {
    title: "すべて完了済みでした",
    body: "何も実行せず、完了済みとして記録します。",
  },
  byHand: {
    title: "再開はできません",
    body: "すべて完了していたと確認できれば、完了済みとしてクローズできます。",
    close: "残りは手作業で済ませた",
  },
  handOffCause: {
    cannot_tell: "確認できていません: {item}",
    partly:
      "一部だけ済んでいます: {item}。再開すると済んだ分が重複するため、残りは手作業で対応してください。リストを「resumegate each」で処理するジョブなら、止まったところから続行できます（docs/how-to/batch.md を参照）。",
    items_left: "再開では処理できないアイテムが残っています。手作業で処理するか、除外してください。",
    later_stage_done: "{item}が確認できないのに、後の工程は完了しています。再開すると後の工程が重複します。",
    confirmed_effect: "{item}への回答は「いいえ」ですが、実行記録では実施済みです。",
    notepad_disagrees: "ノートパッドと出力先が一致していません。再開すると処理が抜けるおそれがあります。",
  },
  blocker: {
    paused: "ジョブが一時停止中です。",
    upstream_not_done: "先行ジョブが完了していません。",
    cap_resumes: "この対象期間の再開回数が上限に達しました。",
    cap_duration: "この対象期間の実行時間が上限に達しました。",
    cap_cost: "この対象期間の費用が上限に達しました。",
    needs_approval: "再開には責任者の承認が必要です。",
    probe_disagrees: "ホスト調査の結果が回答と食い違っています。",
    handoff_open: "引き継ぎがまだ受領されていません。",
    source_down: "ジョブの取り込み元と同期できていません。",
    notepad_restored: "ノートパッドがバックアップから復元されました。",
    retry_pending: "{system}が自動で実行する予定です。",
    delivery_queued: "結果は{system}の配信待ちに入っており、自動で配信されます。",
    only_whole_job: "{system}はジョブ全体の再実行しかできませんが、作業はすでに済んでいます。",
    only_failed_stage: "{system}では安全に再開できません。",
    not_offered: "{system}では、残っている作業だけを実行することができません。",
  },
  lift: {
    source: "まだ取り込めていない実行があるかもしれません。次に同期が成功すると再開できます。",
    upstream: "この対象期間の先行ジョブが完了すると再開できます。",
    notepad: "値を送信先や保存先と照らし合わせて修正し、確認済みにしてください。",
    openNotepad: "ノートパッドを開く",
    retry:
      "作業が二重になるため、それまでは再開もクローズもできません。自分で対応する場合は、先に{system}でジョブを一時停止するか、再試行中の実行を終了してください。",
    queued: "送り直さないでください。届いたことを確認できたら「はい」と答え、完了としてクローズします。",
    outOfScope: "残りの作業を手作業で済ませてから、クローズしてください。",
    paused: "再開するには一時停止を解除します。スケジュールの監視も戻ります。",
    cap: "責任者は、この対象期間に限って上限を引き上げられます。手作業での対応やスキップは、対応者でもできます。",
    handoff: "引き継ぎ先が受領するか、依頼者か責任者が取り下げるか、責任者が差し戻すと再開できます。",
    approvalLater: "チェックリストが揃ったあと、回答していない責任者が承認できます。",
    approvalYours:
      "あなたはどの質問にも回答していないため、承認できます。上の回答を読み、問題がなければ承認してください。",
    approvalAsk: "責任者の「引き継ぎ」ページに表示されています。どの質問にも回答していない責任者が承認できます。",
    approvalAlone:
      "承認できる責任者（どの質問にも回答していない責任者）がほかにいません。責任者がジョブの設定で承認を不要にするか、管理者が別の責任者を招待してください。手作業での対応やスキップもできます。",
    approve: "承認する",
    jobSettings: "ジョブの設定",
  },
};
