export const ownership = {
  owner: "Job owner: {owner}",
  runbook: "Open the runbook",
  alertOwner: "The job belongs to {owner}.",
} as const;
