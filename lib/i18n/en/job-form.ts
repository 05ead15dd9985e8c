export const jobForm = {
  save: "Save settings",
  saved: "Saved.",
  voidsAnswers:
    "If you change what a stage does, or whether it is safe to repeat, the checklists of open stops must be answered again.",
  host: {
    title: "Change the job on its host too",
    body: "Saving changes only what Resumegate expects. The host keeps starting the job as before until you change it there.",
    line: "Change its command line to this. Keep your other flags, and put your own command in place of ./your-job.sh.",
    lineIfWrapped:
      "If it is a wrapped command, change its command line to this. Keep your other flags, and put your own command in place of ./your-job.sh.",
    lineLabel: "The new line",
    file: "Change resumegate.yaml to this. Keep your other settings, and each stage's own command.",
    fileIfAny:
      "If it has a resumegate.yaml, change that to this. Keep your other settings, and each stage's own command.",
    zone: "The host's scheduler must start it at “{cron}” in {zone}. Cron uses the host's own time zone.",
  },
  about: {
    title: "The job",
    lead: "Write what the on-call person needs to know about it in the middle of the night.",
    description: "Description",
    descriptionHint:
      "This is shown beside the checklist. Say where the job's results can be seen. Web addresses become links.",
    urgent: "Urgent",
    urgentHint: "Its stops are listed first in Triage.",
    owner: "Owner",
    ownerHint: "Name the team or person to ask about this job. It is shown on each stop and in alerts.",
    runbook: "Runbook address",
    runbookHint: "Each stop and alert links to this page. It must begin with http:// or https://.",
    tags: "Tags",
    tagsHint: "Separate them with commas. Lists, walls and alert channels can be limited to a tag.",
  },
  schedule: {
    title: "Schedule",
    lead: "Say when the job should run, so that a missed start is noticed. Your own scheduler still starts it. Each run does the work of one period, such as a day or an hour.",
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
      slot: "Its own scheduled time",
      hour: "An hour",
      day: "A day",
      week: "A week",
      month: "A month",
    },
    previewing: "The next scheduled times will appear here.",
    manyRuns: "That is up to {count, number} runs a day.",
    manyRunsHint:
      "If you meant fewer, check the first field, where * means every minute. For example, “0 9 * * *” runs once a day, at 09:00.",
  },
  alerts: {
    title: "Alerts",
    lead: "A stop is a period that did not finish and needs a person. Choose how soon someone is notified of one.",
    way: {
      label: "When it stops",
      page: "Notify at once",
      summary: "Wait for the daily summary",
    },
  },
  stages: {
    title: "Stages",
    lead: "List the job's steps in order. A stage that saves or sends is never run twice, unless you say why that is safe. If the job is one script, keep one stage that saves.",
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
      idempotency_key: "Yes: it has an idempotency key",
      unique_constraint: "Yes: it has a unique constraint",
      checks_destination: "Yes: it reads the destination first",
    },
  },
  resume: {
    title: "Resuming",
    lead: "Choose who carries out a resume, and set the limits for each period. Only a lead can raise a limit or turn approval off.",
    via: {
      label: "A resume is carried out by",
      manual: "A person, who pastes a command",
      agent: "The agent on the job's host",
      webhook: "A webhook",
      by_hand: "A person, who starts it where it runs",
    },
    worksOnPeriod: "The command works on its own period, whenever it starts",
    worksOnPeriodHint:
      "For example, it takes the date as an argument and never reads the clock. The checklist for a late resume then no longer asks about this.",
    restSafe: "Apart from its items, the command is safe to run again",
    restSafeHint:
      "This is for a job that works through a list. A resume runs the whole command again, and skips only the items that are done. With this on, the checklist no longer asks whether that is safe.",
    needsApproval: "A lead must approve each resume",
    needsApprovalHint: "This takes two people, because the lead cannot be the person who answered the checklist.",
  },
  webhook: {
    url: "Webhook address",
    urlHint: "Each resume request is signed and posted here once. Only admins can see the address.",
    adminsOnly: "Only an admin can see or change the webhook's address and secret.",
    secret: {
      missing: {
        notice: "There is no signing secret yet, so no resume request can be sent.",
        open: "Make a secret…",
        title: "Make a signing secret",
        description: "The receiver uses it to verify each resume request. It is shown only once.",
      },
      set: {
        notice: "A signing secret is set. It cannot be shown again.",
        open: "Replace the secret…",
        title: "Replace the signing secret",
        description:
          "The old secret stops working at once, so the receiver will refuse resume requests until it has the new one.",
      },
    },
  },
  retry: {
    title: "Retries and overlap",
    lead: "Choose what the runner may do without asking a person.",
    retries: "Retry a stage that reads input or computes",
    retriesHint:
      "You must set all three limits. A stage that saves or sends is never retried, and neither is a permission error.",
    overlap: {
      label: "While an earlier period is still running",
      hold: "Refuse to start the next period",
      allow: "Start the next period in parallel",
    },
  },
  timing: {
    title: "Timing",
    lead: "Choose how long to wait before a period counts as stopped.",
    catchUp: {
      label: "After missed periods",
      each: "Each period needs its own run",
      latest: "The next run covers them",
    },
    since: "Expect runs from",
    sinceHint: "The time is in {zone}. Leave it blank to keep the current setting.",
  },
  checks: {
    title: "Extra questions",
    lead: "These are added to every checklist of this job. Each must be answered Yes before a resume.",
    question: "Question",
    howToCheck: "How to check (optional)",
    add: "Add a question",
    remove: "Remove the question",
  },
  number: {
    everySeconds: {
      label: "Interval (seconds)",
      hint: "A longer gap between runs counts as a missed start.",
    },
    offset: {
      label: "Period offset",
      hint: "Use -1 for the previous period, such as yesterday.",
    },
    graceSeconds: {
      label: "Grace time (seconds)",
      hint: "A start that is later than this counts as missed.",
    },
    alertAfter: {
      label: "Alert after (stops in a row)",
      hint: "This counts only stops that the next success would close, as with a job that is safe to run again. Any other stop fires an alert at once.",
    },
    lateSeconds: {
      label: "Records may be late by (seconds)",
      hint: "Use this for a laptop or a sheet that reports afterwards. Alerts wait this long.",
    },
    waitSeconds: {
      label: "Wait for them at most (seconds)",
      hint: "After this time the start is put on hold, and an alert fires. It is put on hold at once if one of those jobs has stopped.",
    },
    silenceSeconds: {
      label: "Silence limit (seconds)",
      hint: "A run that sends nothing for longer becomes a stop, with an unknown outcome.",
    },
    maxDurationSeconds: {
      label: "Run time limit (seconds)",
      hint: "A run that takes longer becomes a stop, with an unknown outcome. It is not killed.",
    },
    answerTtlSeconds: {
      label: "Answers are valid for (seconds)",
      hint: "After this time, a checklist must be answered again.",
    },
    retryCount: {
      label: "Retry limit",
      hint: "This counts the retries of all stages in one run.",
    },
    retrySeconds: {
      label: "Retry for at most (seconds)",
      hint: "No retry starts after this time.",
    },
    retryCostUsd: {
      label: "Retry up to a cost of (US$)",
      hint: "Enter 0 if the job costs nothing.",
    },
    timeoutSeconds: {
      label: "Timeout (seconds)",
      hint: "The default is 15. After a timeout, it is not known whether the resume started.",
    },
    resumes: {
      label: "Resume limit",
      hint: "Leave it blank for no limit.",
    },
    durationSeconds: {
      label: "Total time limit (seconds)",
      hint: "Leave it blank for no limit.",
    },
    costUsd: {
      label: "Cost limit (US$)",
      hint: "Leave it blank for no limit.",
    },
  },
} as const;
