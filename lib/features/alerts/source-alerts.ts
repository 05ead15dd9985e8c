import { v7 as uuid } from "uuid";
import { readStatement } from "@/lib/base/cause";
import { lockJobsOf } from "@/lib/core/sources/lock-source";
import { enqueue } from "@/lib/features/outbox/enqueue";
import type { Notice } from "@/lib/features/outbox/routing";
import { translator } from "@/lib/i18n/translator";
import { wordStatement } from "@/lib/i18n/word-statement";
import { announce } from "@/lib/platform/database/changes";
import { driver, read, write } from "@/lib/platform/database/database";
import type { Source, Tx } from "@/lib/platform/database/driver";

type News = "down" | "recovered" | "removed";

function noticeOf({ name, fault, statement }: Source, key: string, news: News): Notice {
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
        lines: [
          t(`sources.message.${news}.body`),
          ...(news === "down" && fault ? [wordStatement(t, readStatement(statement) ?? fault)] : []),
        ],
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

/** Tells people of each source that has gone stale. */
export async function watchSources(now: Date): Promise<void> {
  const untold = { removedAt: null, alertKey: null, staleAt: { lt: now } };
  for (const { id } of await read().source.findMany({ where: untold, select: { id: true } })) {
    await write(async (tx) => {
      await driver().lockName(tx, `source/${id}`);
      // A sync, a removal or another server may have come first.
      const source = await tx.source.findFirst({ where: { id, ...untold } });
      if (!source) return;
      await tellDown(tx, source, now);
      for (const { name } of [source, ...(await lockJobsOf(tx, source))]) announce("job", name);
    });
  }
}
