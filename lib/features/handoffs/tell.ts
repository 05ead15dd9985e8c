import type { LockedPeriod } from "@/lib/core/periods/change-period";
import { enqueue } from "@/lib/features/outbox/enqueue";
import type { Notice } from "@/lib/features/outbox/routing";
import { translator, type Translator } from "@/lib/i18n/translator";
import type { Tx } from "@/lib/platform/database/driver";
import { batchesOf } from "@/lib/protocol/batches";
import type { HandoffView } from "@/lib/protocol/handoffs";
import { decisionPath } from "@/lib/protocol/links";
import { wordResume, type ResumeExtent } from "@/lib/protocol/resume-words";
import { actsOf } from "@/lib/rules/decision/acts";
import { countsOf } from "@/lib/rules/decision/judge-items";
import { CAN_ACT } from "./people";
import { batchLine, pointWords, verdictWords } from "./words";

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
    about: {
      ...about,
      ...decision.verdict,
      items: decision.items.length > 0 ? decision.items.map(countsOf) : undefined,
    },
    words(locale) {
      const t = translator(locale);
      return { ...words(t, about), link: { path: decisionPath(about.job, about.period), label: t("handoffs.open") } };
    },
  };
}

async function toPerson(tx: Tx, key: string, id: string | undefined): Promise<Parameters<typeof notice>[1]> {
  const user = id ? await tx.user.findFirst({ where: { id, ...CAN_ACT } }) : null;
  return { key, audience: "on_call", person: user?.email };
}

const handoffKey = ({ id }: HandoffView): string => `handoff/${id}`;
const approvalKey = ({ period }: LockedPeriod): string => `approval/${period.row.id}`;

/** Whoever completed the checklist is the one who waits for the lead. */
function toAsker(locked: LockedPeriod): ReturnType<typeof toPerson> {
  return toPerson(locked.tx, approvalKey(locked), actsOf(locked.facts.acts, "answer").at(-1)?.by.id);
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
  const forRecipient = notice(locked, await toPerson(locked.tx, handoffKey(handoff), handoff.to.id), (t, about) => ({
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
  const told = notice(locked, await toPerson(locked.tx, handoffKey(handoff), handoff.to.id), (t, about) => ({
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
  const told = notice(locked, await toPerson(locked.tx, handoffKey(handoff), handoff.from.id), (t, about) => ({
    title: t("handoffs.message.sentBack", { ...about, by, from: handoff.from.name }),
    lines: [t("handoffs.message.reason", { reason }), t("handoffs.message.notYours", { to: handoff.to.name })],
  }));
  await enqueue(locked.tx, [told], now);
}

export async function tellReturned(locked: LockedPeriod, handoff: HandoffView, now: Date): Promise<void> {
  const told = notice(locked, await toPerson(locked.tx, handoffKey(handoff), handoff.from.id), (t, about) => ({
    title: t("handoffs.message.returned", { ...about, from: handoff.from.name }),
    lines: [t("handoffs.message.recipientGone", { to: handoff.to.name }), ...frozenLines(t, handoff)],
  }));
  await enqueue(locked.tx, [told], now);
}

export async function tellToApprove(locked: LockedPeriod, extent: ResumeExtent, now: Date): Promise<void> {
  const told = notice(locked, { key: approvalKey(locked), audience: "lead" }, (t, about) => ({
    title: t("handoffs.message.toApprove", about),
    lines: [
      verdictWords(t, locked.decision.verdict),
      ...batchesOf({ items: locked.decision.items, stages: locked.facts.job.stages }).map((batch) =>
        batchLine(t, batch),
      ),
      wordResume(t, "handoffs.message.approve", extent),
    ],
  }));
  await enqueue(locked.tx, [told], now);
}

export async function tellApproved(
  locked: LockedPeriod,
  { by, ...extent }: ResumeExtent & { by: string },
  now: Date,
): Promise<void> {
  const told = notice(locked, await toAsker(locked), (t, about) => ({
    title: t("handoffs.message.approved", { ...about, by }),
    lines: [wordResume(t, "handoffs.message.resumeNow", extent)],
  }));
  await enqueue(locked.tx, [told], now);
}

export async function tellDeclined(
  locked: LockedPeriod,
  { by, reason }: { by: string; reason: string },
  now: Date,
): Promise<void> {
  const told = notice(locked, await toAsker(locked), (t, about) => ({
    title: t("handoffs.message.declined", { ...about, by }),
    lines: [t("handoffs.message.reason", { reason }), t("handoffs.message.staysLocked")],
  }));
  await enqueue(locked.tx, [told], now);
}
