import { v7 as uuid } from "uuid";
import { enqueue } from "@/lib/features/outbox/enqueue";
import type { Notice } from "@/lib/features/outbox/routing";
import { translator } from "@/lib/i18n/translator";
import type { Source, Tx } from "@/lib/platform/database/driver";

type News = "down" | "recovered" | "removed";

function noticeOf({ name, fault }: Source, key: string, news: News): Notice {
  return {
    key,
    event: news === "down" ? "opened" : "recovered",
    audience: "on_call",
    urgent: false,
    about: { job: name, period: null, state: null, reason: null },
    tags: [],
    words(locale) {
      const t = translator(locale);
      return {
        title: t(`sources.message.${news}.title`, { name }),
        lines: [t(`sources.message.${news}.body`), ...(news === "down" && fault ? [fault] : [])],
        link: { path: "/settings/sources", label: t("sources.see") },
      };
    },
  };
}

/** Once for each outage. The source must be locked. */
export async function tellDown(tx: Tx, source: Source, now: Date): Promise<void> {
  if (source.alertKey) return;
  const alertKey = `source/${uuid()}`;
  await tx.source.update({ where: { id: source.id }, data: { alertKey } });
  await enqueue(tx, [noticeOf(source, alertKey, "down")], now);
}

export async function tellRecovered(tx: Tx, source: Source, news: Exclude<News, "down">, now: Date): Promise<void> {
  if (!source.alertKey) return;
  await tx.source.update({ where: { id: source.id }, data: { alertKey: null } });
  await enqueue(tx, [noticeOf(source, source.alertKey, news)], now);
}
