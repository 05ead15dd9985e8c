import { v7 as uuid } from "uuid";
import { z } from "zod";
import { Problem, badInput, fieldError } from "@/lib/base/errors";
import { cutTo, label, prose, versionedPeriodKey } from "@/lib/base/fields";
import { maskSecrets } from "@/lib/base/mask-secrets";
import { PERIOD_KEY, changePeriod, keyOf, requireStopped } from "@/lib/core/periods/change-period";
import { addAuditEntry, type Period } from "@/lib/core/periods/period";
import { assistantError } from "@/lib/i18n/en/assistant";
import { serverNotes } from "@/lib/i18n/en/server-notes";
import { requireAssistant, requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import { findRows } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { AssistantFinding } from "@/lib/protocol/assistants";
import { doubtsItem } from "@/lib/rules/decision/checklist";
import type { Decision } from "@/lib/rules/decision/decide";
import { freshAnswers, pulse } from "@/lib/rules/decision/freshness";

export const LONGEST_FINDING = 2000;
export const MOST_FINDINGS = 50;
/** At one version, so that an assistant in a loop leaves room for the other questions. */
export const MOST_ON_A_QUESTION = 5;

export const findingInput = versionedPeriodKey.extend({ item: label(300).optional(), text: prose(LONGEST_FINDING) });

function isAsked({ checklist, items }: Decision, item: string): boolean {
  return (
    checklist.items.some((each) => each.item === item) ||
    items.some(({ stage, asked }) => asked > 0 && doubtsItem(stage) === item)
  );
}

/** A finding that rests on an older version is kept, and shown as such. The same one sent again is stored once. */
export async function attachFinding(
  actor: Actor,
  input: z.infer<typeof findingInput>,
  now: Date,
): Promise<{ id: string; isCurrent: boolean }> {
  requireAssistant(actor, input.job);
  const { item = null, version } = input;
  // As a program's output, which it may quote: viewers read it too.
  const text = cutTo(maskSecrets(input.text), LONGEST_FINDING);
  return changePeriod({ job: input.job, period: input.period }, now, async ({ tx, period, decision }) => {
    const { row } = period;
    const isCurrent = version === row.version;
    const earlier = await findingsOf(period, decision, now);
    const beside = earlier.filter((each) => each.item === item && each.version === version);
    // One that has gone out of date can be said again, after another look.
    const same = beside.find((each) => each.by.id === actor.id && each.text === text && !(isCurrent && each.outdated));
    if (same) return { id: same.id, isCurrent };

    requireStopped(decision);
    if (version > row.version) throw badInput(fieldError("version", assistantError("noSuchVersion")));
    if (item !== null && !isAsked(decision, item)) throw badInput(fieldError("item", assistantError("notAsked")));
    if (earlier.length >= MOST_FINDINGS)
      throw new Problem("conflict", assistantError("tooManyFindings", { most: MOST_FINDINGS }));
    if (beside.length >= MOST_ON_A_QUESTION)
      throw new Problem("conflict", assistantError("tooManyOnQuestion", { most: MOST_ON_A_QUESTION }));

    const id = uuid();
    const seen = { periodId: row.id, version, pulse: pulse(decision.runs) };
    await tx.assistantFinding.create({
      data: { id, item, text, ...seen, byId: actor.id, byName: actor.name, at: now },
    });
    // Without the text, which could never be blanked there.
    addAuditEntry(period, { actor, action: "finding.attached", at: now, detail: { findingId: id, item, version } });
    return { id, isCurrent };
  });
}

/** Oldest first. */
export async function findingsOf({ job, row }: Period, { runs }: Decision, now: Date): Promise<AssistantFinding[]> {
  const rows = await findRows("AssistantFinding", "periodId", [row.id]);
  if (rows.length === 0) return [];
  const present = pulse(runs);
  const fresh = freshAnswers(job.definition, now.getTime());
  return rows
    .sort((a, b) => (a.id < b.id ? -1 : 1))
    .map(({ id, item, text, version, byId, byName, at, ...seen }) => {
      const hasMovedOn = version !== row.version || seen.pulse !== present;
      const isFresh = at.getTime() >= fresh.from && at.getTime() <= fresh.to;
      const outdated = hasMovedOn ? "new_facts" : isFresh ? null : "lapsed";
      const by = { kind: "assistant", id: byId, name: byName } as const;
      return { id, item, text, by, at: at.toISOString(), version, outdated };
    });
}

/** A finding may quote a record, so its text goes when the record's does. `mark` stands in its place. */
export async function eraseFindings(tx: Tx, periodIds: string[], mark: string): Promise<void> {
  await tx.assistantFinding.updateMany({ where: { periodId: { in: periodIds } }, data: { text: mark } });
}

/** For a secret or personal data that the masks missed. */
export async function blankFinding(actor: Actor, id: string, now: Date): Promise<void> {
  requireRole(actor, "admin");
  const finding = await read().assistantFinding.findUnique({ where: { id } });
  const found = finding && (await read().period.findUnique({ where: { id: finding.periodId }, ...PERIOD_KEY }));
  if (!found) throw new Problem("not_found", assistantError("noFinding"));
  await changePeriod(keyOf(found), now, async ({ tx, period }) => {
    await tx.assistantFinding.updateMany({ where: { id }, data: { text: serverNotes.blanked } });
    addAuditEntry(period, { actor, action: "finding.blanked", at: now, detail: { findingId: id, item: finding.item } });
  });
}
