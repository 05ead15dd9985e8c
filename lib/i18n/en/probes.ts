export const probes = {
  findings: "What the host found",
  host: "The host",
  checkAgain: "Check again",
  contradicted: "Contradicts the answer",
  lapsedFinding: "Too old: {finding}",
  bytes: "{count, plural, one {# byte} other {# bytes}}",
  booted: "booted <time></time>",
  status: {
    checked: "Checked on {agent} <ago></ago>.",
    lapsed: "{agent} checked <ago></ago>, which is too old to rely on.",
    waiting: "Waiting for {agent} to check the host.",
    waitingAgain: "Waiting for {agent} to check again. Below is what was found <ago></ago>.",
    noAgent: "No agent is online, so nothing has been checked for you.",
    agentAway: "No agent is online to check again. Below is what was found <ago></ago>.",
  },
  finding: {
    process: {
      found: "A process is still alive",
      absent: "No process is left",
      differs: "Process not as recorded",
      cannot_tell: "Processes: cannot tell",
    },
    host_up: {
      found: "Host was up at the slot",
      absent: "Host was off at the slot",
      differs: "Host not as recorded",
      cannot_tell: "Uptime: cannot tell",
    },
    input: {
      found: "Input is readable",
      absent: "Input is missing",
      differs: "Input has changed",
      cannot_tell: "Input: cannot tell",
    },
    artifact: {
      found: "File is there",
      absent: "File is not there",
      differs: "File differs from the record",
      cannot_tell: "File: cannot tell",
    },
    check: {
      found: "Found at the destination",
      absent: "Not at the destination",
      differs: "Destination differs",
      cannot_tell: "Destination: cannot tell",
    },
  },
  disagrees: {
    answer: "The answer on {item} is “{answer}”, but the host reports “{finding}”.",
    record: "No record tells of {item}, but the host reports “{finding}”.",
    liftAnswer: "Correct the answer, or put things right on the host and check again.",
    liftRecord:
      "A resume would write it a second time. If it does not belong there, remove it and check again. Otherwise hand off, or close it as repaired by hand.",
  },
  move: {
    hostOff: "The host was off when the job was due",
    mayHelp: "Moving the job to a host that stays on may help.",
    willNot: "The host was up, so the cause lies elsewhere. Moving the job to another host will not help.",
    unknown: "It is not known whether the host was off. Moving the job helps only if it was.",
  },
} as const;
