import type { sources as english } from "../en/sources";
import type { Translation } from "./translation";

export const sources: Translation<typeof english> = {
  lead: "取り込み元とは、ジョブを実行している外部のシステムのことで、Resumegateはその実行記録を同期します。同期できていない間は「実行されなかった」とは判断しません。",
  list: "取り込み元",
  see: "取り込み元を見る",
  empty: {
    title: "取り込み元はまだありません",
    body: "下の手順で接続できます。自分で報告するジョブ、pingを送るジョブ、シートから取り込むジョブには不要です。",
  },
  otherWays: "そのほかの追加方法",
  lastSync: "最後の同期成功: <ago></ago>",
  neverSynced: "同期はまだ成功していません",
  readFrom: "取り込み元: {name}（{kind}）",
  readFromKind: "取り込み元: {kind}",
  trouble: {
    failed: "直近の同期に失敗しました。",
    stale: "同期が途絶えています。",
    reported: "同期はできていますが、取り込み元に異常があります。",
    unheard: "まだ同期していません。",
  },
  notice: {
    title: "取り込み元「{name}」に異常があります",
    unheard: "取り込み元「{name}」はまだ同期されていません",
    down: "ここに表示されていない実行があるかもしれません。同期が戻るまで再開はできません。",
  },
  jobs: "ジョブ {count, number}件",
  moreJobs: "ほか{count, number}件",
  add: {
    description: "保存する前に、この設定で接続できるか確かめます。",
    name: "名前",
    submit: "追加",
    forAdmins: "追加できるのは管理者です。",
  },
  edit: {
    open: "接続設定…",
    title: "{name}の接続設定",
    submit: "保存",
    optional: "{label}（任意）",
    keepKey: "空欄なら今の値を使います。アドレスを変えるときは入力し直してください。",
  },
  readNow: "今すぐ同期",
  remove: {
    button: "削除",
    label: "{name} を削除",
    title: "{name} を削除しますか？",
    body: "ジョブは履歴を残したまま一時停止になり、保存した認証情報は消去されます。{kind} 側は何も変わりません。",
    stopCommand: "同期のコマンドが動いていると再び登録されるため、先に止めてください。",
  },
  message: {
    down: {
      title: "取り込み元の異常: {name}",
      body: "ジョブが止まっていても、気づけないおそれがあります。",
    },
    recovered: { title: "取り込み元が復旧: {name}", body: "同期が復旧しました。" },
    removed: { title: "取り込み元を削除: {name}", body: "今後は同期しません。ジョブは一時停止になりました。" },
  },
};
