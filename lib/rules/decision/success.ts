// The one rule for what may count as a success. The runner bundles it, so it imports little.
import { asReason, statements, type Phrase, type Statement } from "@/lib/base/statement";
import { outcomeDoubts } from "@/lib/i18n/en/outcome-doubts";

const say = statements("hostSays.outcome", outcomeDoubts);

/** `ended` says only that the run is over. `unknown` is a word that is not known, or a detail that was withheld. */
export type Meaning = "success" | "failure" | "running" | "ended" | "unknown";

/** One thing that a source says of how a run went. */
export interface Sign {
  means: Meaning;
  /** A sentence for the person on call. It is shown where this sign is why the run is no success. */
  reason?: string;
  reasonStatement?: Statement;
}

/** In milliseconds, by the source's own clock. */
export interface ClaimedTimes {
  /** When the run says that it was due. */
  dueAt?: number;
  startedAt?: number;
  endedAt?: number;
}

export interface Verdict {
  status: "succeeded" | "failed" | "running" | "unknown";
  reason?: string;
  reasonStatement?: Statement;
}

/** A clock may be set back during a run. */
const CLOCK_STEP_MS = 300_000;
/** A scheduler may fire a little early. Any more, and the next slot of a frequent job would pass. */
const EARLY_MS = 60_000;

/** Why a run's own times cannot all be true; undefined where they can. */
export function contradictionIn({ dueAt, startedAt, endedAt }: ClaimedTimes): Statement | undefined {
  if (endedAt === undefined) return undefined;
  const at = (time: number): string => new Date(time).toISOString();
  if (startedAt !== undefined && startedAt > endedAt + CLOCK_STEP_MS)
    return say("endedBeforeStart", { ended: at(endedAt), started: at(startedAt) });
  if (dueAt !== undefined && dueAt > endedAt + EARLY_MS)
    return say("endedBeforeDue", { ended: at(endedAt), due: at(dueAt) });
  return undefined;
}

/**
 * A source lists every sign that it has. A success needs a sign of success, none against it, none that is unknown, and
 * times that agree with each other. Of several signs that mean the same, the first gives the reason.
 */
export function judgeOutcome(signs: (Sign | false | null | undefined)[], times: ClaimedTimes = {}): Verdict {
  const find = (meaning: Meaning): Sign | undefined =>
    signs.find((sign): sign is Sign => !!sign && sign.means === meaning);
  const [failure, unknown] = [find("failure"), find("unknown")];
  const reasonOf = (sign?: Sign): Phrase | undefined => sign?.reasonStatement ?? sign?.reason;
  if (failure) return { status: "failed", ...asReason(reasonOf(failure)) };
  if (unknown) return { status: "unknown", ...asReason(reasonOf(unknown)) };
  if (find("running")) return { status: "running" };
  if (!find("success")) return { status: "unknown", ...asReason(reasonOf(find("ended")) ?? say("noSignOfSuccess")) };
  const contradiction = contradictionIn(times);
  return contradiction ? { status: "unknown", ...asReason(contradiction) } : { status: "succeeded" };
}
