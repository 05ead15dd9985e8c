export const sources = {
  lead: "The systems whose runs are read from where they already are. While one is not being read, nothing is taken as “did not run”.",
  list: "Sources",
  see: "See Sources",
  empty: {
    title: "No source is connected",
    body: "Connect one below. Jobs that report by themselves, send pings or come from a sheet need none.",
  },
  otherWays: "Other ways in",
  lastSync: "Last good sync <ago></ago>",
  neverSynced: "No good sync yet",
  readFrom: "Read from {name} ({kind}).",
  trouble: {
    failed: "Its last sync failed.",
    stale: "No sync has come in time.",
    reported: "It is being read, and reports trouble of its own.",
    unheard: "It has not been read yet.",
  },
  notice: {
    title: "The source “{name}” is at fault",
    unheard: "The source “{name}” has not been read yet",
    down: "This job may have runs that are not shown here, so nothing can be resumed until it is read again.",
  },
  jobs: "{count, plural, =0 {No jobs} one {# job} other {# jobs}}",
  moreJobs: "and {count, number} more",
  add: {
    description: "Resumegate tries the address and the key before it saves them.",
    name: "Name",
    submit: "Add",
    forAdmins: "An admin can add one.",
  },
  edit: {
    open: "Connection…",
    title: "Connection of {name}",
    submit: "Save",
    keepKey: "Leave it blank to keep the key. A new address needs the key again.",
  },
  readNow: "Read now",
  remove: {
    button: "Remove",
    label: "Remove {name}",
    title: "Remove {name}?",
    body: "Its jobs keep their history and are paused. Its stored credentials are deleted. Nothing changes in {kind} itself. If a command still syncs it, stop that first, or it comes back.",
  },
  message: {
    down: {
      title: "Source at fault: {name}",
      body: "Its jobs may have stopped without anyone being told.",
    },
    recovered: { title: "Source recovered: {name}", body: "It is being read again." },
    removed: { title: "Source removed: {name}", body: "It is no longer read, and its jobs are paused." },
  },
} as const;
