export const attempts = {
  title: "What {system} shows",
  open: "Open in {system}",
  none: "Resumegate has seen no run of this period in {system}.",
  earlier: "Earlier attempts",
  expired: "The details of this attempt are no longer stored.",
  command: "To see this run, use this command",
  jobs: "Jobs",
  noJobs: "No job has been found yet.",
  notStarting: "{system} is not starting this job",
  cannotResume: "This job cannot be resumed through {system} at present",
  willRetry: {
    title: "{system} will retry this by itself",
    body: "Wait for the result. Until then, this period cannot be resumed or closed.",
  },
  retries: {
    title: "{system} retries this job without asking what it has written",
    stages: "These stages count as writing and have retries: {names}{others, plural, =0 {} other { and # more}}.",
  },
  unlisted: {
    title: "{system} no longer lists this job",
    body: "If it was deleted there, archive it here. Otherwise, check that the credentials for {system} can still see it.",
  },
  lines: {
    show: "Show the last lines",
    again: "Fetch them again",
    onRequest: "They are fetched from {system} and are not stored. Secrets are masked, and your request is recorded.",
    fetched: "These lines were fetched from {system}.",
    nothing: "Nothing has failed in this attempt so far. Open it in {system} to follow its output.",
    gone: "{system} no longer has this output.",
    empty: "It printed nothing.",
    needsResponder: "You need the Responder role or higher to see a job's output.",
  },
} as const;
