export const digests = {
  item: "• {text}",
  more: "…and {count, number} more",
  openTriage: "Open Triage",
  refused: "Resumegate has a message that this channel rejected",
  burst: {
    title: {
      opened: "{count, number} jobs have stopped",
      reminder: "{count, number} jobs are still stopped",
      escalated: "Escalated: {count, number} jobs are still stopped",
      taken: "{count, number} stopped jobs have been taken",
      recovered: "{count, plural, one {# job no longer needs} other {# jobs no longer need}} a decision",
    },
    warning:
      "Do not rerun them all: some may already have saved or sent their results. Each stop's page says what is safe.",
    left: "{count, number} of the jobs that stopped together {count, plural, one {is} other {are}} still open.",
  },
  summary: {
    title: {
      stops: "Daily summary, {day}: {stops, plural, one {# stop is} other {# stops are}} open",
      doubts: "Daily summary, {day}: no open stops, but not everything is verified",
      nothing: "Daily summary, {day}: no open stops, and no work was verified",
      well: "Daily summary, {day}: everything is fine",
    },
    checked: "This covers {jobs, plural, one {# job} other {# jobs}}, from {from} to {to} ({zone}).",
    ended:
      "Succeeded and verified: {verified, number}. Succeeded, not verified: {reported, number}. Succeeded in unconfirmed jobs: {unconfirmed, number}. Closed: {closed, number}. In progress: {underWay, number}.",
    count: {
      stopped:
        "{count, plural, one {# job has} other {# jobs have}} an open stop. Read a stop's page before you rerun anything.",
      waiting:
        "{count, plural, one {# job is} other {# jobs are}} waiting for another job that has stopped, or for a turn in a plan.",
      parts: "{count, plural, one {# part of the monitoring} other {# parts of the monitoring}} may not be working.",
      unwatched: "Monitoring was interrupted {count, plural, one {once} other {# times}}.",
      paused: "{count, plural, one {# job is} other {# jobs are}} paused.",
      unconfirmed: "{count, plural, one {# new job has} other {# new jobs have}} not been confirmed.",
      unscheduled:
        "{count, plural, one {# job has} other {# jobs have}} no schedule, so a missed start would go unnoticed.",
      returned:
        "{count, plural, one {# archived job has} other {# archived jobs have}} run again and left the archive.",
    },
    list: {
      stopped: "Open stops:",
      waiting: "Waiting:",
      parts: "Monitoring:",
      unwatched: "Monitoring interrupted:",
      paused: "Paused:",
      unconfirmed: "Unconfirmed:",
      unscheduled: "No schedule:",
      returned: "Back from the archive:",
    },
    stop: "{job}, {period}: {state} ({reason}) since {since}. Assignee: {owner}.{others, plural, =0 {} one { # more stop.} other { # more stops.}}",
    withCounts: "{reason}; {counts}",
    pause: "{job}, since {since}",
    pauseWithReason: "{job}, since {since}: {reason}",
    span: "{from} to {to}",
    faulty: "{part}: not working",
    unknown: "{part}: not known to be working yet",
    unheard: "Some open alerts have not been sent to any channel",
  },
} as const;
