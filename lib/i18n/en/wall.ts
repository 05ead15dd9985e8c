export const wall = {
  title: "Wall",
  summary: "{stopped, plural, =0 {No job is stopped} one {# job is stopped} other {# jobs are stopped}}",
  age: "Updated {duration} ago",
  never: "No data yet",
  connecting: "Connecting…",
  counts: "Open stops by state",
  stops: "Open stops",
  nobody: "Nobody has it",
  moreStops: "+{count, number} more",
  moreJobs: "{count, plural, one {# more job is stopped} other {# more jobs are stopped}}",
  jobs: "{count, plural, one {# job} other {# jobs}}",
  otherJobs: "Other jobs",
  noJobs: "No jobs yet, so nothing is being watched.",
  trouble: {
    lost: { title: "NOT LIVE", body: "No word from the server. This may no longer be true. Reconnecting…" },
    watcher: { title: "NOT WATCHING", body: "The watcher has stopped. Missed starts are not being noticed." },
  },
  refused: {
    title: "This screen has no access",
    body: "Its wall link is missing, wrong or revoked. This says nothing about the jobs. An admin can make a new link in Settings.",
    signIn: "Sign in instead",
  },
  link: {
    description: "Open the link once on the display. Neither it nor the token is shown again.",
    label: "Wall link",
    language: "The wall's language",
  },
} as const;
