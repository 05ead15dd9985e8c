import type { restore as english } from "../en/restore";
import type { Translation } from "./translation";

export const restore: Translation<typeof english> = {
  locked: "ロック中",
  access: {
    title: "バックアップから復元したため、メンバーとトークンをロックしています",
    effect: "管理者が確認するまで、メンバーはログインできず、ホストは実行を報告できません。",
    open: "確認する",
    signIn:
      "先に管理者の確認が必要です。管理者は、サーバーのホストで <code>resumegate invite EMAIL</code> を実行するとログインできます。",
  },
  review: {
    steps:
      "以下の一覧はバックアップ時点のものです。その後に抜けたメンバーを削除し、失効させたトークンを改めて失効させ、権限を見直してから、残りのロックを解除してください。",
    open: "確認を終える",
    question: "メンバー{people, number}人とトークン{tokens, number}件のロックを解除しますか？",
    description:
      "権限とパスワードはバックアップ時点のものに戻ります。その後にパスワードを変えた人には、新しいリンクを渡してください。",
    submit: "ロックを解除",
  },
  notepads: {
    title: "バックアップから復元したため、{count, number}件のジョブを保留しています",
    effect: "対応者がノートパッドの値を確認するまで、ジョブは開始されません。",
  },
  confirm: {
    title: "この値はバックアップ時点のものです",
    steps:
      "その後もジョブが処理を進めていた可能性があります。送信先や保存先と照らし合わせ、古い値を修正してから確認済みにしてください。",
    open: "値を確認済みにする",
    question: "{job} のノートパッドを確認済みにしますか？",
    description: "ジョブはこの値を前提に再び動きます。古い値が残っていると、同じ処理を繰り返すおそれがあります。",
  },
};
