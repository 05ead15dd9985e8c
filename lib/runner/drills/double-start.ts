import { isWriting } from "@/lib/rules/decision/stages";
import type { Counts } from "./test-destination";
import { describeCounts, type InTrial, type Trial } from "./trial";
import { failed, passed, sameCounts, type Verdict } from "./verdict";

const PLAINLY_REFUSED = `echo '{"effect": {"state": "not_done"}}' >> "$RESUMEGATE_REPORT_FILE"; exit 1`;

export async function drillDoubleStart(inTrial: InTrial, oneRun: Counts): Promise<Verdict> {
  const wrong = (counts: Counts): string => `left ${describeCounts(counts)}, not ${describeCounts(oneRun)}.`;
  const together = await inTrial(startTogether);
  if (!sameCounts(together, oneRun)) return failed(`Two starts at once, and a third after them, ${wrong(together)}`);

  const { early, after } = await inTrial(startAfterEarlyStop);
  if (Object.values(early).some(Boolean)) {
    return failed(
      `An input or compute stage writes: stopped before its first writing stage, it had left ${describeCounts(early)}. ` +
        `The lease lets a second start through then, which left ${describeCounts(after)}.`,
    );
  }
  if (!sameCounts(after, oneRun)) return failed(`A second start, after a stop before any write, ${wrong(after)}`);
  return passed(`Two starts at once left ${describeCounts(oneRun)}, and so did a second start after an early stop.`);
}

async function startTogether({ host, destination }: Trial): Promise<Counts> {
  await Promise.all([host.start(), host.start()]);
  await host.start();
  return destination.count();
}

/** The lease trusts the stages' kinds: a period whose writing stages never began is free for another start. */
async function startAfterEarlyStop({ job, host, destination }: Trial): Promise<{ early: Counts; after: Counts }> {
  await host.start(
    job.stages.map((stage) => (isWriting(stage) ? { ...stage, run: PLAINLY_REFUSED, output: "text" } : stage)),
  );
  const early = await destination.count();
  await host.start();
  return { early, after: await destination.count() };
}

/** Two hosts that share no lease: first one after the other, then at once, which a look before the write would not survive. */
export async function refusesDuplicates(
  inTrial: InTrial,
  oneRun: Counts,
): Promise<{ refuses: boolean; counts: Counts }> {
  for (const atOnce of [false, true]) {
    const counts = await inTrial(async ({ host, anotherHost, destination }) => {
      const other = await anotherHost();
      await (atOnce ? Promise.all([host.start(), other.start()]) : host.start().then(() => other.start()));
      return destination.count();
    });
    if (Object.entries(counts).some(([stage, count]) => count > (oneRun[stage] ?? 0)))
      return { refuses: false, counts };
    if (!sameCounts(counts, oneRun)) throw new Error(`Two starts left only ${describeCounts(counts)}.`);
  }
  return { refuses: true, counts: oneRun };
}
