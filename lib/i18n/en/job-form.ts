export const jobForm = {
  save: "Save settings",
  saved: "Saved.",
  voidsAnswers: "Changing what a stage does, or whether it is safe to repeat, voids the answers on open stops.",
  host: {
    title: "The job's host must change too",
    body: "Saving changes only what Resumegate expects. The host keeps starting the job as before until you change it there.",
    line: "Change its line to this. Keep your other flags, and your own command in place of ./your-job.sh.",
    lineIfWrapped:
      "If it is a wrapped command, change its line to this. Keep your other flags, and your own command in place of ./your-job.sh.",
    lineLabel: "The new line",
    file: "Change resumegate.yaml to this. Keep your other settings, and each stage's own command.",
    fileIfAny:
      "If it has a resumegate.yaml, change that to this. Keep your other settings, and each stage's own command.",
    zone: "The host's scheduler must start it at “{cron}” in {zone}. Cron uses the host's own time zone.",
  },
  about: {
    title: "The job",
    lead: "What someone who was just woken needs to know about it.",
    description: "Description",
    descriptionHint: "Shown beside the checklist. Say where its results can be seen; web addresses become links.",
    urgent: "Urgent",
    urgentHint: "Its stops stand first in Triage.",
  },
  schedule: {
    title: "Schedule",
    lead: "When to expect it. Resumegate starts nothing: this is how it notices a start that never came.",
    kind: {
      label: "Runs",
      cron: "On a cron schedule",
      interval: "At an interval",
      none: "With no schedule",
    },
    cron: "Cron line",
    timeZone: "Time zone",
    unit: {
      label: "Each run works on",
      slot: "Its own slot",
      hour: "An hour",
      day: "A day",
      week: "A week",
      month: "A month",
    },
    previewing: "The next slots will show here.",
    manyRuns: "That is up to {count, number} runs a day.",
    manyRunsHint:
      "If you meant fewer, look at the first field: a * there means every minute. “0 9 * * *” is once, at nine.",
  },
  alerts: {
    title: "Alerts",
    lead: "How soon someone hears of a stop, and through which channels.",
    way: { label: "When it stops", page: "Page at once", summary: "Wait for the daily summary" },
    tags: "Tags",
    tagsHint: "With commas between. A channel can be set to hear the jobs with a tag.",
  },
  stages: {
    title: "Stages",
    lead: "In order. A stage that saves or sends is never run twice unless you say why that is safe. For a job that is one script, keep one stage that saves.",
    numbered: "Stage {number, number}",
    name: "Stage name",
    kind: "What it does",
    repeatSafe: "Safe to repeat?",
    add: "Add a stage",
    moveUp: "Move up",
    remove: "Remove the stage",
    ground: {
      no: "No",
      read_only: "Yes: it only reads",
      same_result: "Yes: same result each time",
      content_keyed: "Yes: keyed by its content",
      idempotency_key: "Yes: idempotency key",
      unique_constraint: "Yes: unique constraint",
      checks_destination: "Yes: checks the destination",
    },
  },
  resume: {
    title: "Resuming",
    lead: "Who carries out a resume, and how much one period may use. Only a lead can raise a cap or turn approval off.",
    via: {
      label: "A resume is carried out by",
      manual: "A person, who pastes a command",
      agent: "The agent on the job's host",
      webhook: "A webhook",
      by_hand: "A person, who starts it where it runs",
    },
    worksOnPeriod: "The command works on its own period, whenever it starts",
    worksOnPeriodHint:
      "For example, its date is an argument and it never reads the clock. A late resume then no longer asks about this.",
    restSafe: "Apart from its items, the command is safe to run again",
    restSafeHint:
      "For a job that works through a list. Continuing runs the whole command again, and skips only the items that are done. With this on, the checklist no longer asks whether that is safe.",
    needsApproval: "A lead must approve each resume",
    needsApprovalHint: "It takes two people: the lead must not be the one who answered.",
  },
  webhook: {
    url: "Webhook address",
    urlHint: "Each order is posted here once, signed. Only admins see the address.",
    adminsOnly: "Only an admin can see or change the webhook's address and secret.",
    secret: {
      missing: {
        notice: "There is no signing secret yet, so no resume can be sent.",
        open: "Make a secret…",
        title: "Make a signing secret",
        description: "The receiver uses it to verify each order. It is shown once.",
      },
      set: {
        notice: "A signing secret is set. It cannot be shown again.",
        open: "Replace the secret…",
        title: "Replace the signing secret",
        description: "The old one stops working at once, so the receiver will refuse orders until it has the new one.",
      },
    },
  },
  retry: {
    title: "Retries and overlap",
    lead: "What the runner may do without asking a person.",
    retries: "Retry a stage that reads input or computes",
    retriesHint:
      "It takes all three caps. A stage that saves or sends is never retried, and nor is a permission error.",
    overlap: {
      label: "While an earlier period is still running",
      hold: "Refuse to start the next",
      allow: "Start the next beside it",
    },
  },
  timing: {
    title: "Timing",
    lead: "How long to wait before something counts as stopped.",
    catchUp: {
      label: "After missed periods",
      each: "Each period needs its own run",
      latest: "The next run covers them",
    },
    since: "Expect slots from",
    sinceHint: "In {zone}. Leave blank to keep it as it is.",
  },
  checks: {
    title: "Its own questions",
    lead: "Added to every checklist of this job. Each must be answered Yes before a resume.",
    question: "Question",
    howToCheck: "How to check (optional)",
    add: "Add a question",
    remove: "Remove the question",
  },
  number: {
    everySeconds: {
      label: "Interval (seconds)",
      hint: "A longer gap is a missed start.",
    },
    offset: {
      label: "Period offset",
      hint: "-1 is the one before, such as yesterday.",
    },
    graceSeconds: {
      label: "Grace (seconds)",
      hint: "How late a start may be.",
    },
    alertAfter: {
      label: "Alert after (stops in a row)",
      hint: "It counts only stops that the next success would close, as for a job that is safe to run again. Any other stop alerts at once.",
    },
    lateSeconds: {
      label: "Records come late by (seconds)",
      hint: "For a laptop or a sheet that reports afterwards. Its alert waits this long.",
    },
    waitSeconds: {
      label: "Wait for them at most (seconds)",
      hint: "After that the start is held back, and alerts. It is held back at once if one of them has stopped.",
    },
    silenceSeconds: {
      label: "Silence (seconds)",
      hint: "A run that is quiet for longer is Unknown.",
    },
    maxDurationSeconds: {
      label: "Longest run (seconds)",
      hint: "A run that takes longer is Unknown.",
    },
    answerTtlSeconds: {
      label: "Answers hold for (seconds)",
      hint: "After that they must be checked again.",
    },
    retryCount: {
      label: "Most retries",
      hint: "For one run as a whole.",
    },
    retrySeconds: {
      label: "Retry for at most (seconds)",
      hint: "No retry starts after that.",
    },
    retryCostUsd: {
      label: "Retry up to a cost of (US$)",
      hint: "0 for a job that costs nothing.",
    },
    timeoutSeconds: {
      label: "Timeout (seconds)",
      hint: "15 unless set. A timeout is Unknown.",
    },
    resumes: {
      label: "Most resumes",
      hint: "Blank for no cap.",
    },
    durationSeconds: {
      label: "Most running time (seconds)",
      hint: "Blank for no cap.",
    },
    costUsd: {
      label: "Most cost (US$)",
      hint: "Blank for no cap.",
    },
  },
} as const;
