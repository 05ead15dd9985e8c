import { stripVTControlCharacters } from "node:util";
import { storable, type PeriodKey } from "@/lib/base/fields";
import { maskSecrets } from "@/lib/base/mask-secrets";
import { currentPeriod } from "@/lib/core/periods/change-period";
import { changeRow, factsOf, type Period } from "@/lib/core/periods/period";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Period as PeriodRecord, Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { HostOutput, OutputView } from "@/lib/protocol/probes";
import { judgePeriod, type PeriodJudgement } from "@/lib/rules/decision/judge-period";

const MOST_CHARACTERS = 64 * 1024;

/**
 * The end of what a command printed, without colour codes or secrets. The codes go first, because one can stand inside
 * a secret. A margin is masked beyond what is kept, so that the cut leaves no half of one.
 */
export function readableOutput(printed: string): string {
  const plain = stripVTControlCharacters(printed.slice(-2 * MOST_CHARACTERS)).replace(/\r\n?/g, "\n");
  return storable(maskSecrets(plain).slice(-MOST_CHARACTERS)).trimEnd();
}

/** The run that the verdict rests on, else the latest that really started. */
export function runWithOutput({ runs, deciding }: Pick<PeriodJudgement, "runs" | "deciding">): string | undefined {
  const started = runs.filter(({ status }) => status !== "refused");
  return (started.find((run) => run === deciding) ?? started.at(-1))?.runId;
}

/**
 * Whether a person's request still waits for this agent. It outlasts "Check again", but once it has been answered it
 * does not pass on to a later run: no output leaves a host unasked.
 */
export async function isOutputWanted({ id, version, outputRound }: PeriodRecord, agent: string): Promise<boolean> {
  if (outputRound === null) return false;
  const where = { periodId: id, round: { gte: outputRound }, OR: [{ agent }, { version: { not: version } }] };
  return (await read().probe.count({ where })) === 0;
}

export async function readOutput(actor: Actor, key: PeriodKey, now: Date): Promise<OutputView> {
  requireRole(actor, "responder");
  const period = await currentPeriod(key, now);
  const { id, version, outputRound } = period.row;
  const runId = runWithOutput(judgePeriod(factsOf(period), now.getTime())) ?? null;
  const unanswered = { runId, text: null, agent: null, at: null };
  if (outputRound === null) return { status: "not_asked", ...unanswered };

  const rows = await read().probe.findMany({
    where: { periodId: id, round: { gte: outputRound } },
    select: { agent: true, at: true, version: true, output: true },
    orderBy: { id: "desc" },
  });
  if (rows.length === 0) return { status: "waiting", ...unanswered };
  const replies = rows.map((row) => ({ ...row, output: JSON.parse(row.output ?? "null") as HostOutput | null }));
  const aboutRun = replies.filter(({ output }) => output?.runId === runId);
  const reply =
    aboutRun.find(({ output }) => output?.text !== null) ??
    aboutRun[0] ??
    (replies.every((each) => each.version === version) ? replies[0] : undefined);
  if (!reply) return { status: "not_asked", ...unanswered };

  const text = reply.output?.runId === runId ? reply.output.text : undefined;
  const status = text === undefined ? "failed" : text === null ? "none" : "fetched";
  return { status, runId, text: text ?? null, agent: reply.agent, at: reply.at.toISOString() };
}

/** For a secret that the masks missed. The host still has its copy. */
export async function removeOutput(tx: Tx, period: Period): Promise<void> {
  await tx.probe.updateMany({ where: { periodId: period.row.id }, data: { output: null } });
  changeRow(period, { outputRound: null });
}
