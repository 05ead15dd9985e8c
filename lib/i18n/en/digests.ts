export const digests = {
  item: "• {text}",
  more: "…and {count, number} more",
  openTriage: "Open triage",
  refused: "Resumegate has a message that this channel would not take",
  burst: {
    title: {
      opened: "{count, number} jobs have stopped",
      reminder: "{count, number} jobs are still stopped",
      escalated: "For the lead: {count, number} jobs are still stopped",
      taken: "{count, number} stopped jobs have been taken",
      recovered: "{count, plural, one {# job no longer needs} other {# jobs no longer need}} a decision",
    },
    warning: "Do not rerun them all: some may have saved or sent already. Each stop's page says what is safe.",
    left: "{count, number} of the jobs that stopped together {count, plural, one {is} other {are}} still open.",
  },
  summary: {
    title: {
      stops: "Daily summary, {day}: {stops, plural, one {# stop is} other {# stops are}} open",
      doubts: "Daily summary, {day}: no open stop, but not everything is verified",
      nothing: "Daily summary, {day}: no open stop, and no work was verified",
      well: "Daily summary, {day}: all is well",
    },
    checked: "Checked {jobs, plural, one {# job} other {# jobs}}, from {from} to {to} ({zone}).",
    ended:
      "Verified: {verified, number}. Only reported as done: {reported, number}. Done by unconfirmed jobs: {unconfirmed, number}. Closed: {closed, number}. Under way: {underWay, number}.",
    count: {
      stopped:
        "{count, plural, one {# job has} other {# jobs have}} an open stop. Rerun nothing before reading its page.",
      waiting:
        "{count, plural, one {# job is} other {# jobs are}} waiting for another job that has stopped, or for a turn in a plan.",
      parts:
        "{count, plural, one {# part of the monitoring is} other {# parts of the monitoring are}} not known to work.",
      unwatched: "Resumegate was not watching {count, plural, one {once} other {# times}}.",
      paused: "{count, plural, one {# job is} other {# jobs are}} paused.",
      unconfirmed: "{count, plural, one {# job is} other {# jobs are}} unconfirmed.",
      unscheduled:
        "{count, plural, one {# job has} other {# jobs have}} no schedule, so a missed start would go unnoticed.",
      returned:
        "{count, plural, one {# archived job has} other {# archived jobs have}} run again and left the archive.",
    },
    list: {
      stopped: "Open stops:",
      waiting: "Waiting:",
      parts: "Monitoring:",
      unwatched: "Not watching:",
      paused: "Paused:",
      unconfirmed: "Unconfirmed:",
      unscheduled: "No schedule:",
      returned: "Back from the archive:",
    },
    stop: "{job}, {period}: {state} ({reason}) since {since}. Owner: {owner}.{others, plural, =0 {} one { # more stop.} other { # more stops.}}",
    withCounts: "{reason}; {counts}",
    pause: "{job}, since {since}",
    pauseWithReason: "{job}, since {since}: {reason}",
    span: "{from} to {to}",
    faulty: "{part}: at fault",
    unknown: "{part}: not heard from yet",
    unheard: "Some open alerts have reached no channel",
  },
} as const;
