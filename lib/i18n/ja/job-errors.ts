import type { jobErrors as english } from "../en/job-errors";
import type { Translation } from "./translation";

export const jobErrors: Translation<typeof english> = {
  badSlug: "スラッグは、a〜z、0〜9、ハイフン、アンダースコアで100文字以内にしてください。",
  slugTaken: "スラッグ「{slug}」はジョブ「{job}」が使っています。別のものを指定してください。",
  badPingKey: "pingキーは、英数字、ハイフン、アンダースコアで22〜128文字です。",
  uuidNotPingKey: "これはHealthchecksのチェックのUUIDです。プロジェクトのpingキーを入力してください。",
  apiKeyNotPingKey: "これはAPIキーです。プロジェクトのpingキーを入力してください。",
  notepadHeld:
    "このジョブのノートパッドはバックアップから復元されました。ジョブの「ノートパッド」タブで値を確定してください。",
  notepadNotHeld: "このジョブのノートパッドは確定待ちではありません。",
  notepadMasked: "{mask} の部分を実際の秘密の値に置き換えて、値の全体を入力してください。",
  notepadUnreadable:
    "ノートパッドの「{key}」は、別のサーバーシークレットで暗号化されています。元のシークレットに戻すか、ジョブの「ノートパッド」タブで値を設定し直してください。",
  notepadChanged: "ノートパッドの「{key}」の値が変わっています。内容を確認し直してください。",
};
