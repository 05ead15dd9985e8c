// The one rule for what may count as a success. The runner bundles it, so it imports nothing.

/** `ended` says only that the run is over. `unknown` is a word that is not known, or a detail that was withheld. */
export type Meaning = "success" | "failure" | "running" | "ended" | "unknown";

/** One thing that a source says of how a run went. */
export interface Sign {
  means: Meaning;
  /** A sentence for the person on call. It is shown where this sign is why the run is no success. */
  reason?: string;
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
}

/** A clock may be set back during a run. */
const CLOCK_STEP_MS = 300_000;
/** A scheduler may fire a little early. Any more, and the next slot of a frequent job would pass. */
const EARLY_MS = 60_000;

/** Why a run's own times cannot all be true; undefined where they can. */
export function contradictionIn({ dueAt, startedAt, endedAt }: ClaimedTimes): string | undefined {
  if (endedAt === undefined) return undefined;
  const at = (time: number): string => new Date(time).toISOString();
  if (startedAt !== undefined && startedAt > endedAt + CLOCK_STEP_MS)
    return `It says that it ended at ${at(endedAt)}, before it started at ${at(startedAt)}.`;
  if (dueAt !== undefined && dueAt > endedAt + EARLY_MS)
    return `It says that it ended at ${at(endedAt)}, before it was due at ${at(dueAt)}.`;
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
  if (failure) return { status: "failed", reason: failure.reason };
  if (unknown) return { status: "unknown", reason: unknown.reason };
  if (find("running")) return { status: "running" };
  if (!find("success"))
    return { status: "unknown", reason: find("ended")?.reason ?? "Nothing says that it succeeded." };
  const contradiction = contradictionIn(times);
  return contradiction ? { status: "unknown", reason: contradiction } : { status: "succeeded" };
}
