import type { JobDefinition, ResumeWay } from "@/lib/protocol/job-definition";
import type { ResumeScope } from "@/lib/rules/decision/types";

interface Way {
  scope: ResumeScope;
  /** Who claims its orders. Where nobody does, the period's next run carries them out. */
  claimant: "host" | "server" | null;
  /** A claim is followed by a call to another system, which cannot be called back. */
  sent: boolean;
  /** Only a job of that source can have it. */
  needsSource: boolean;
}

export const WAYS: Record<ResumeWay, Way> = {
  manual: { scope: "any_stage", claimant: "host", sent: false, needsSource: false },
  agent: { scope: "any_stage", claimant: "host", sent: false, needsSource: false },
  webhook: { scope: "any_stage", claimant: "server", sent: true, needsSource: false },
  by_hand: { scope: "any_stage", claimant: null, sent: false, needsSource: false },
  hermes: { scope: "whole_job", claimant: "host", sent: true, needsSource: true },
  n8n: { scope: "failed_stage", claimant: "server", sent: true, needsSource: true },
};

export function wayOfOrder({ via }: { via: string }): Way {
  return WAYS[via as ResumeWay];
}

/** How a resume would really go. A source's job has no runner to take a command, and what its source can do may change. */
export function resumeWayOf(job: { definition: JobDefinition; sourceWay: string | null }): ResumeWay {
  const { via } = job.definition.resume;
  if (WAYS[via].needsSource) return (job.sourceWay ?? "by_hand") as ResumeWay;
  return via === "manual" ? ((job.sourceWay ?? via) as ResumeWay) : via;
}
