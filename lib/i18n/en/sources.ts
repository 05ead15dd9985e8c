export const sources = {
  lead: "Sources are other systems that run jobs, and from which Resumegate syncs their runs. While a source cannot be synced, its jobs are never reported as “did not run”.",
  list: "Sources",
  see: "See Sources",
  empty: {
    title: "No source is connected",
    body: "Connect one below. Jobs that report directly, send pings or are imported from a sheet do not need one.",
  },
  otherWays: "Other ways to add jobs",
  lastSync: "Last successful sync <ago></ago>",
  neverSynced: "No successful sync yet",
  readFrom: "Synced from {name} ({kind}).",
  trouble: {
    failed: "Its last sync failed.",
    stale: "Its sync is overdue.",
    reported: "It is being synced, but reports a problem of its own.",
    unheard: "It has not been synced yet.",
  },
  notice: {
    title: "The source “{name}” has a problem",
    unheard: "The source “{name}” has not been synced yet",
    down: "This job may have runs that are not shown here, so nothing can be resumed until the source syncs again.",
  },
  jobs: "{count, plural, =0 {No jobs} one {# job} other {# jobs}}",
  moreJobs: "and {count, number} more",
  add: {
    description: "Resumegate tests the connection before it saves it.",
    name: "Name",
    submit: "Add",
    forAdmins: "An admin can add one.",
  },
  edit: {
    open: "Connection…",
    title: "Connection of {name}",
    submit: "Save",
    optional: "{label} (optional)",
    keepKey: "Leave it blank to keep the current key. If you change the address, enter the key again.",
  },
  readNow: "Sync now",
  remove: {
    button: "Remove",
    label: "Remove {name}",
    title: "Remove {name}?",
    body: "Its jobs keep their history and are paused. Its stored credentials are deleted. Nothing changes in {kind} itself. If a command is still syncing it, stop that command first, or the source will be added again.",
  },
  message: {
    down: {
      title: "Problem with the source {name}",
      body: "Its jobs may have stopped without anyone being notified.",
    },
    recovered: { title: "Source recovered: {name}", body: "It is syncing again." },
    removed: { title: "Source removed: {name}", body: "It is no longer synced, and its jobs are paused." },
  },
} as const;
