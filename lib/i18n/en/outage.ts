export const outage = {
  catchingUp: {
    title: "Still catching up",
    banner:
      "The server is catching up after an outage ({done, number} of {total, number}). Until it has finished, stops may be missing from this page.",
    nothingYet: "No stop has been found yet, but some jobs have not been checked since the outage.",
    health:
      "It is catching up on the jobs and periods that came due while no server was watching. Starts and records work meanwhile.",
    progress: "{done, number} of {total, number} checked",
  },
  judgingAgain: "After an upgrade, it is also judging older periods again by the new rules.",
  span: {
    badge: "{count, number} periods",
    from: "from {from}",
    title: "This is one of {count, number} periods that are listed as one",
    range: "<name>{from}</name> to <name>{to}</name>",
    body: "No run is on record for any of them. What you do on this page applies to this period only.",
    backfill: "Backfill them",
    skip: "Skip them on Triage",
  },
} as const;
