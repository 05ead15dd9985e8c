import type { Tx } from "@/lib/db/driver";
import { type Translator, translator } from "@/lib/i18n/translator";
import { decisionPath } from "@/lib/links";
import { enqueue } from "@/lib/outbox/enqueue";
import type { Notice } from "@/lib/outbox/notice";
import type { LockedPeriod } from "@/lib/periods/change-period";
import type { HandoffView } from "./views";
import { pointWords, stageWords, verdictWords } from "./words";

type Words = (t: Translator, about: { job: string; period: string }) => { title: string; lines: string[] };

function notice(
  { period, decision }: LockedPeriod,
  to: Pick<Notice, "key" | "audience" | "person">,
  words: Words,
): Notice {
  const about = { job: period.job.name, period: period.row.name };
  return {
    ...to,
    event: "handoff",
    urgent: period.job.definition.urgent,
    tags: period.job.definition.tags,
    about: { ...about, ...decision.verdict },
    words(locale) {
      const t = translator(locale);
      return { ...words(t, about), link: { path: decisionPath(about.job, about.period), label: t("handoffs.open") } };
    },
  };
}

async function toPerson(tx: Tx, handoff: HandoffView, id: string): Promise<Parameters<typeof notice>[1]> {
  const user = await tx.user.findFirst({ where: { id, removedAt: null } });
  return { key: `handoff/${handoff.id}`, audience: "on_call", person: user?.email };
}

function frozenLines(t: Translator, { snapshot, condition }: HandoffView): string[] {
  return [
    verdictWords(t, snapshot),
    t("handoffs.message.condition", { condition }),
    ...snapshot.unknown.map((point) => t("handoffs.message.unknown", { point: pointWords(t, point) })),
    ...snapshot.confirmed.map((point) => t("handoffs.message.confirmed", { point: pointWords(t, point) })),
  ];
}

/** Tells its recipient, unless they wrote it, and the leads. */
export async function tellHandedOff(locked: LockedPeriod, handoff: HandoffView, now: Date): Promise<void> {
  const names = { from: handoff.from.name, to: handoff.to.name };
  const forRecipient = notice(locked, await toPerson(locked.tx, handoff, handoff.to.id), (t, about) => ({
    title: t("handoffs.message.handedOff", { ...about, ...names }),
    lines: [t("handoffs.message.accept"), ...frozenLines(t, handoff)],
  }));
  const forLeads = notice(locked, { key: `sign-off/${handoff.id}`, audience: "lead" }, (t, about) => ({
    title: t("handoffs.message.toSign", about),
    lines: [t("handoffs.message.fromTo", names), ...frozenLines(t, handoff)],
  }));
  await enqueue(locked.tx, handoff.to.id === handoff.from.id ? [forLeads] : [forRecipient, forLeads], now);
}

export async function tellWithdrawn(locked: LockedPeriod, handoff: HandoffView, by: string, now: Date): Promise<void> {
  if (handoff.to.id === handoff.from.id) return;
  const told = notice(locked, await toPerson(locked.tx, handoff, handoff.to.id), (t, about) => ({
    title: t("handoffs.message.withdrawn", { ...about, by }),
    lines: [t("handoffs.message.notYours", { to: handoff.to.name })],
  }));
  await enqueue(locked.tx, [told], now);
}

export async function tellSentBack(
  locked: LockedPeriod,
  handoff: HandoffView,
  { by, reason }: { by: string; reason: string },
  now: Date,
): Promise<void> {
  const told = notice(locked, await toPerson(locked.tx, handoff, handoff.from.id), (t, about) => ({
    title: t("handoffs.message.sentBack", { ...about, by, from: handoff.from.name }),
    lines: [t("handoffs.message.reason", { reason }), t("handoffs.message.notYours", { to: handoff.to.name })],
  }));
  await enqueue(locked.tx, [told], now);
}

export async function tellToApprove(locked: LockedPeriod, fromStage: string, now: Date): Promise<void> {
  const told = notice(locked, { key: `approval/${locked.period.row.id}`, audience: "lead" }, (t, about) => ({
    title: t("handoffs.message.toApprove", about),
    lines: [
      verdictWords(t, locked.decision.verdict),
      t("handoffs.message.approve", { stage: stageWords(t, fromStage) }),
    ],
  }));
  await enqueue(locked.tx, [told], now);
}
