export const wall = {
  title: "Wall",
  summary: "{stopped, plural, =0 {No job is stopped} one {# job is stopped} other {# jobs are stopped}}",
  stoppedPlans: "{count, plural, one {# plan is stopped} other {# plans are stopped}}",
  onlyWaiting: "{count, plural, one {# job is waiting to run} other {# jobs are waiting to run}}",
  waitingJobs: "{count, plural, one {# job} other {# jobs}} waiting",
  age: "Updated {duration} ago",
  checked: "Schedules last watched {duration} ago",
  never: "No data yet",
  connecting: "Connecting…",
  counts: "Open stops by state",
  stops: "Open stops",
  items: "Items",
  nobody: "No assignee",
  handedOff: "Handed off: {name}",
  otherTeam: "Another team's job",
  moreStops: "+{count, plural, one {# stop} other {# stops}}",
  moreJobs: "{count, plural, one {# more job is stopped} other {# more jobs are stopped}}",
  jobs: "{count, plural, one {# job} other {# jobs}}",
  otherJobs: "Other jobs",
  noJobs: "There are no jobs yet, so nothing is being watched.",
  unknownTag: "No job has this tag",
  noSuchTag: "This wall is watching nothing, so it cannot show a stop. Check the tag in its address.",
  trouble: {
    lost: { title: "NOT LIVE", body: "The server is not answering, so this screen may be out of date. Reconnecting…" },
    watcher: {
      title: "NOT WATCHING",
      body: "The server has stopped watching schedules, so missed starts do not appear.",
    },
    catchingUp: {
      title: "CATCHING UP",
      body: "The server is still checking jobs after an outage ({done, number} of {total, number}), so stops may be missing.",
    },
  },
  refused: {
    title: "This screen has no access",
    body: "Its wall link is missing, wrong or revoked. This does not mean that the jobs are fine. An admin can make a new link in Settings.",
    signIn: "Sign in instead",
  },
  link: {
    description:
      "Open the link once on the display. Copy it now, because the link and the token will not be shown again.",
    label: "Wall link",
    language: "The wall's language",
    tag: "Show only this tag",
    tagHint:
      "Leave this empty to show all jobs. The tag only filters the display: the link can still read every job's state.",
  },
  problem: {
    notWallToken: "This is not a wall token, or it has been revoked.",
  },
} as const;
