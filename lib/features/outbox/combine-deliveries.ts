import { randomUUID } from "node:crypto";
import { chunks } from "@/lib/base/collections";
import type { LiveChannel } from "@/lib/features/channels/read-channels";
import { translator } from "@/lib/i18n/translator";
import type { Delivery, Tx } from "@/lib/platform/database/driver";
import { contentOf, newDelivery, type Content } from "./delivery";
import { FOLD_PREFIX, type Step } from "./next-step";
import type { Notice } from "./routing";

type Fold = Extract<Step, { fold: true }>;
type FoldedEvent = Exclude<Notice["event"], "handoff">;

const MOST_NAMED = 10;
const PER_STATEMENT = 500;

async function wordsOf(tx: Tx, { rules }: LiveChannel, { rows, left }: Fold, event: FoldedEvent): Promise<Content> {
  const t = translator(rules.locale);
  const ids = rows.toSorted((a, b) => Number(b.urgent) - Number(a.urgent)).map(({ id }) => id);
  const named = await tx.delivery.findMany({
    where: { id: { in: ids.slice(0, MOST_NAMED) } },
    orderBy: [{ urgent: "desc" }, { id: "asc" }],
  });
  const more = rows.length - named.length;
  return {
    title: t(`digests.burst.title.${event}`, { count: rows.length }),
    lines: [
      ...(event === "recovered" || event === "taken" ? [] : [t("digests.burst.warning")]),
      ...(event === "recovered" && left > 0 ? [t("digests.burst.left", { count: left })] : []),
      ...named.map((row) => t("digests.item", { text: contentOf(row).title })),
      ...(more > 0 ? [t("digests.more", { count: more })] : []),
    ],
    link: { path: "/", label: t("digests.openTriage") },
    about: null,
  };
}

/** Stores one message that speaks for many. They stay waiting until it has gone, and so hold back what follows them. */
export async function combineDeliveries(tx: Tx, channel: LiveChannel, step: Fold, now: Date): Promise<Delivery> {
  const event = step.rows[0].event as FoldedEvent;
  const { to } = step.rows[0];
  const messageId = FOLD_PREFIX + randomUUID();
  for (const rows of chunks(step.rows, PER_STATEMENT)) {
    await tx.delivery.updateMany({
      where: { id: { in: rows.map(({ id }) => id) } },
      data: { foldedInto: messageId },
    });
    if (event === "recovered") await closeAlerts(tx, channel.id, rows);
  }
  const fields = {
    channelId: channel.id,
    messageId,
    key: step.burst ?? messageId,
    event: event === "opened" ? ("burst" as const) : event,
    urgent: step.rows.some(({ urgent }) => urgent),
    to,
    // A person is only ever reminded of stops that are theirs.
    content: await wordsOf(tx, channel, step, to === null ? event : "reminder"),
  };
  return tx.delivery.create({ data: newDelivery(fields, now) });
}

export async function closeAlerts(tx: Tx, channelId: string, recoveries: Pick<Delivery, "key">[]): Promise<void> {
  await tx.delivery.updateMany({
    where: { open: true, key: { in: recoveries.map(({ key }) => key) }, channelId },
    data: { open: false },
  });
}
