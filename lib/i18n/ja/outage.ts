import type { outage as english } from "../en/outage";
import type { Translation } from "./translation";

export const outage: Translation<typeof english> = {
  catchingUp: {
    title: "中断中の予定を判定しています",
    banner:
      "監視が中断していた間の予定を判定しています（{total, number}件中{done, number}件）。終わるまで、このページに出ていない停止があるかもしれません。",
    nothingYet: "停止はまだ見つかっていませんが、中断のあと確認できていないジョブがあります。",
    health:
      "監視が中断していた間に予定時刻や期限を迎えたジョブと対象期間を判定しています。その間も、開始と記録は受け付けます。",
    progress: "{total, number}件中{done, number}件を確認済み",
  },
  judgingAgain: "アップグレードに伴い、過去の対象期間を新しいルールで判定し直しています。",
  span: {
    badge: "対象期間{count, number}件分",
    from: "{from} から",
    title: "一覧で1行にまとめている対象期間{count, number}件のうちの1件です",
    range: "<name>{from}</name> 〜 <name>{to}</name>",
    body: "どれにも実行の記録がありません。このページでの操作は、この対象期間だけに適用されます。",
    backfill: "まとめてバックフィル",
    skip: "トリアージでまとめてスキップ",
  },
};
