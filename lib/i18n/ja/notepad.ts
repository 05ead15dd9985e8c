import type { notepad as english } from "../en/notepad";
import type { Translation } from "./translation";

export const notepad: Translation<typeof english> = {
  key: "キー",
  value: "値",
  keys: "キーの一覧",
  forResponders: "「対応者」以上の権限がある人だけが見られます。",
  empty: "空です",
  search: "キーを前方一致で検索",
  noKeys:
    "ノートパッドは空です。最後に処理したアイテムなど、どこまで処理したかをジョブが次の実行のために記録する場所です。",
  noMatch: "該当するキーはありません。",
  history: "変更履歴",
  historyOf: "{key} の変更履歴",
  allKeys: "すべてのキーを表示",
  noChanges: "書き込みはまだありません。",
  deleted: "削除",
  add: {
    open: "キーを追加…",
    title: "キーを追加",
    description: "次の実行から参照されます。処理済みを示す値にすると、その処理は行われません。",
  },
  edit: {
    open: "{key} を変更",
    title: "値を変更",
    description:
      "「{key}」を変更する前に出力先を確認してください。実際より進んだ値では処理が抜け、遅れた値では重複します。",
  },
  delete: {
    open: "{key} を削除",
    title: "キーを削除",
    description: "ジョブが同じ処理をもう一度行う可能性があります。元の値は履歴に残ります。",
  },
  catchUp: {
    title: "ノートパッドの更新は必要ですか？",
    lead: "処理済みになっていないと、次の実行で重複するおそれがあります。クローズと同時に更新できます。",
    add: "キーを更新する",
    value: "新しい値",
    remove: "このキーは更新しない",
  },
  review: {
    title: "ノートパッドは必要ですか？",
    lead: "確実に当てはまるものだけ選んでください。",
    confirmFirst: "先にジョブを確定してから回答してください。",
    save: "回答を保存",
    question: {
      read_only: "読み取りしか行わない",
      same_result: "同じ入力で再実行しても結果が増えない",
      content_keyed: "出力のキーが内容から決まる",
      idempotency_key: "連携先が冪等キーに対応している",
      queryable: "処理済みかどうかを照会できる",
    },
    unanswered: {
      title: "未回答です",
      body: "5つすべてに当てはまる場合に限り、なくてもかまいません。",
    },
    needed: {
      title: "ノートパッドが必要です",
      body: "当てはまらない項目があるため、再実行で重複や抜けが起こりえます。",
    },
    notNeeded: {
      title: "ノートパッドは不要です",
      body: "5つすべてに当てはまります。ジョブを変更したら回答し直してください。",
    },
  },
};
