import { z } from "zod";
import { badInput, fieldError } from "@/lib/base/errors";
import { identifier, instant, label, stageName, storable, versionedPeriodKey } from "@/lib/base/fields";
import { maskCredentials, maskSecrets } from "@/lib/base/mask-secrets";
import { changePeriod } from "@/lib/core/periods/change-period";
import type { Period } from "@/lib/core/periods/period";
import { PeriodItems } from "@/lib/core/periods/stored-items";
import { requestError } from "@/lib/i18n/en/request-errors";
import { requireJobAccess } from "@/lib/platform/access/actor";
import { announce } from "@/lib/platform/database/changes";
import type { Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import { MOST_ITEMS_LOOKED_UP } from "@/lib/protocol/items";
import type { ItemLookup } from "@/lib/protocol/probes";
import { sentStatement, statementBeside } from "@/lib/protocol/statement-schema";
import { FINDING_RESULTS, PROBES, type Finding } from "@/lib/rules/decision/findings";
import { MOST_STAGES } from "@/lib/rules/decision/stages";
import { ITEM_FINDINGS } from "@/lib/rules/decision/items";
import { ofStage, stageIndex } from "@/lib/rules/decision/stages";
import { readableOutput } from "./fetched-output";

const count = z.int().min(0);

/** What a host's command printed. It is cut, not refused, or one long line would lose every finding with it. */
export const hostText = z.string().overwrite((text) => storable(maskSecrets(text.slice(0, 4000)).slice(0, 2000)));

/** What an item's check printed. Only those who see the ID see it, so an e-mail address stays. */
export const itemDetail = z.string().overwrite((text) => storable(maskCredentials(text.slice(0, 4000)).slice(0, 2000)));

const finding = z
  .object({
    stage: stageName,
    runId: identifier,
    detail: hostText,
    detailStatement: sentStatement,
    location: z.string().max(4096).overwrite(storable),
    modifiedAt: instant,
    bytes: count,
    rows: count,
    sha256: z.string().max(64),
    bootedAt: instant,
    pids: z.array(count).max(1000),
  })
  .partial()
  .extend({ probe: z.enum(PROBES), result: z.enum(FINDING_RESULTS) }) satisfies z.ZodType<Finding>;

export const findingsInput = versionedPeriodKey.extend({
  round: z.int32().min(0),
  agent: label(255),
  findings: z.array(finding).max(4 * MOST_STAGES),
  items: z
    .array(z.object({ stage: stageName, id: identifier, result: z.enum(ITEM_FINDINGS), detail: itemDetail.optional() }))
    .max(MOST_ITEMS_LOOKED_UP)
    .optional(),
  output: z.object({ runId: identifier, text: z.string().overwrite(readableOutput).nullable() }).optional(),
});

async function storeLookups(tx: Tx, period: Period, lookups: ItemLookup[], now: Date): Promise<void> {
  const items = new PeriodItems(tx, period);
  for (const { stage } of items.summary.tallies) {
    const own = lookups.filter(ofStage(stage));
    const table = await items.open(
      stage,
      own.map(({ id }) => id),
    );
    for (const { id, result, detail = null } of own) {
      const item = table.find(id);
      if (item) table.change(item, { ...item, finding: result, findingDetail: detail, probedAt: now.getTime() });
    }
  }
  await items.save();
}

/** Findings void no answer and confirm none. They stand beside the items, and can only block. */
export async function reportFindings(actor: Actor, input: z.infer<typeof findingsInput>, now: Date): Promise<void> {
  requireJobAccess(actor, input.job);
  await changePeriod(input, now, async ({ tx, period, facts }) => {
    const { version, round, agent } = input;
    if (round > period.row.probeRound) throw badInput(fieldError("round", requestError("wrongRound")));
    const { stages } = facts.job;
    const findings = input.findings.map((each) => ({
      ...each,
      detailStatement: statementBeside(each.detail, each.detailStatement),
      stage: each.stage && (stages[stageIndex(stages, each.stage)]?.name ?? each.stage),
    }));
    // Output that nobody asked for is not stored.
    const output = input.output && round >= (period.row.outputRound ?? Infinity) ? JSON.stringify(input.output) : null;
    await tx.probe.create({
      data: { periodId: period.row.id, version, round, agent, at: now, findings: JSON.stringify(findings), output },
    });
    if (input.items?.length && period.row.items) await storeLookups(tx, period, input.items, now);
    announce("job", period.job.name);
  });
}
