export const probes = {
  findings: "Host inspection",
  host: "The host",
  checkAgain: "Inspect again",
  contradicted: "Contradicts the answer",
  lapsedFinding: "Out of date: {finding}",
  bytes: "{count, plural, one {# byte} other {# bytes}}",
  booted: "booted <time></time>",
  status: {
    checked: "The agent on {agent} inspected the host <ago></ago>.",
    lapsed: "The agent on {agent} inspected the host <ago></ago>, which is too long ago to rely on.",
    waiting: "Waiting for {agent} to inspect the host.",
    waitingAgain: "Waiting for {agent} to inspect the host again. The findings below were made <ago></ago>.",
    noAgent: "No agent is online, so the host has not been inspected. Check it yourself.",
    agentAway: "No agent is online to inspect the host again. The findings below were made <ago></ago>.",
  },
  finding: {
    process: {
      found: "A process is still running",
      absent: "No process is running",
      differs: "The process differs from the record",
      cannot_tell: "Cannot tell if it is running",
    },
    host_up: {
      found: "The host was up at the scheduled time",
      absent: "The host was off at the scheduled time",
      differs: "The host differs from the record",
      cannot_tell: "Cannot tell if the host was up",
    },
    input: {
      found: "The input is readable",
      absent: "The input is missing",
      differs: "The input has changed",
      cannot_tell: "Cannot tell if the input exists",
    },
    artifact: {
      found: "The file exists",
      absent: "The file does not exist",
      differs: "The file differs from the record",
      cannot_tell: "Cannot tell if the file is complete",
    },
    check: {
      found: "Found at the destination",
      absent: "Not at the destination",
      differs: "The destination differs from the record",
      cannot_tell: "Cannot tell if it arrived",
    },
  },
  disagrees: {
    answer: "The answer on {item} is “{answer}”, but the host reports “{finding}”.",
    record: "No run has reported {item}, but the host reports “{finding}”.",
    liftAnswer: "Correct the answer, or fix the problem on the host and inspect it again.",
    liftRecord:
      "A resume would write it a second time. If it does not belong there, remove it and inspect again. Otherwise hand the stop off, or close it as fixed by hand.",
  },
  move: {
    hostOff: "The host was off at the scheduled time",
    mayHelp: "Moving the job to a host that stays on may help.",
    willNot: "The host was up, so the cause is something else. Moving the job to another host will not help.",
    unknown: "It is not known whether the host was off. Moving the job helps only if it was.",
  },
} as const;
