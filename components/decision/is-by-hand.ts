import type { ResumeWay } from "@/lib/protocol/job-definition";

/** With no runner there is nothing to take a command or to be an agent, so a person starts the job. */
export function isByHand(way: ResumeWay, hasRunner: boolean): boolean {
  return way === "by_hand" || (!hasRunner && (way === "manual" || way === "agent"));
}
