export const resume = {
  title: "Resume {job}",
  description: "This starts one new run, for the period {period}.",
  reason: "Reason",
  usualReason: "The checklist is complete. The work from “{stage}” onwards still has to run.",
  startAt: "Start at",
  startAtHint: "Starting at a later stage reuses finished stages that wrote nothing.",
  confirm: "Request resume from {stage}",
  leave: "Close",
  cancel: "Cancel the resume",
  expires: "The request expires at <time></time> if the run has not started.",
  last: {
    declined: "The host declined the last resume, from “{stage}”",
    cancelled: "The last resume, from “{stage}”, never started",
    expired: "The last resume, from “{stage}”, expired before it started",
    unknown: "It is not known what the last resume, from “{stage}”, did",
    succeeded: "The last resume, from “{stage}”, ran and reported success",
    failed: "The last resume, from “{stage}”, ran and failed",
  },
  held: "This resume will wait until the run of <period></period> has ended, because this job's runs are set not to overlap.",
  toManual:
    "For a manual resume, first choose “A person, who pastes a command” in <settings>the job's settings</settings>.",
  oneStep: {
    reason: "The job is safe to run again.",
    notRunning: "By requesting the resume, you also state that no run of this period is still running.",
  },
  variables: {
    changed: "These environment variables had different values when the job last started:",
    useLatest: "Use the latest values",
    useLatestHint:
      "Choose this if you have fixed a setting since the stop. Otherwise the resume uses the values that this period started with. No value leaves the host.",
  },
  decline: {
    outer_pipeline: {
      cause:
        "The command was one part of a pipeline or of a line with &&, and the runner cannot start the other parts.",
      remedy:
        "For this period, request a manual resume and run the usual command with <code>--period {period}</code>. For later periods, put the whole line inside <code>sh -c</code>.",
    },
    input_not_kept: {
      cause: "The host could not save the command's standard input.",
      remedy:
        "Request a manual resume, and run the usual command with the same input and <code>--period {period}</code>.",
    },
    file_unusable: {
      cause: "The file that was the command's input or output is gone, or cannot be used in the same way.",
      remedy: "Put the file back as it was and resume again, or do this period's work by hand.",
    },
    folder_gone: {
      cause: "The folder that the command was started in is gone.",
      remedy:
        "Put the folder back and resume again. Or request a manual resume, and run the usual command with <code>--period {period}</code>.",
    },
    work_folder_gone: {
      cause: "The resume would reuse “{subject}”, but the files that it left in the work folder are gone.",
      remedy:
        "Put the work folder back, or resume from that stage or an earlier one. If a stage that writes would run again, a lead has to allow that.",
    },
    arguments_vary: {
      cause:
        "This period never started on the host, or the host removed its start while it was done or closed. The arguments of the job's recent starts varied or contained a date, so the right ones for this period are not known.",
      remedy:
        "Request a manual resume, and run the command yourself with this period's arguments and <code>--period {period}</code>.",
    },
    variables_vary: {
      cause:
        "This period never started on the host, or the host removed its start while it was done or closed. These environment variables varied between the job's recent starts, or contained a date: <code>{subject}</code>.",
      remedy:
        "If the latest values are right for this period, resume again and choose “Use the latest values”. Otherwise request a manual resume, and run the command yourself with this period's values and <code>--period {period}</code>.",
    },
    other_arguments: {
      cause:
        "The command was started with arguments that differ from this period's, so it would have done different work.",
      remedy:
        "Request the resume again. Then run the command that this page shows, or run the usual one with this period's original arguments.",
    },
    no_environment: {
      cause: "This period was started before the runner was upgraded, so its environment variables were not saved.",
      remedy:
        "After the job's next start, resume again and choose “Use the latest values”. Or request a manual resume now, and run the usual command with <code>--period {period}</code>.",
    },
    cannot_skip: {
      cause: "The command can only start from the beginning, so it would repeat “{subject}”.",
      remedy:
        "Do the rest by hand, or ask a lead to allow the repeat. If the script can skip finished stages, add <code>--skips</code> to its command line.",
    },
    stages_differ: {
      cause: "The job's stages on the host differ from the ones that this resume was requested for.",
      remedy: "Make the host's command line or resumegate.yaml match the job's settings, and resume again.",
    },
    still_running: {
      cause: "A process from an earlier run is still running on the host.",
      remedy: "Wait for it to end, or kill it. Then check what it did before you resume again.",
    },
    result_found: {
      cause: "The host found that the result of “{subject}” already exists, so the resume would have written it twice.",
      remedy:
        "Look at the destination. If the result is right, answer Yes for that stage. If it does not belong there, remove it and resume again.",
    },
  },
  webhook: {
    issued: "A request to resume from “{stage}” is about to be posted to the webhook.",
    claimed: "The request to resume from “{stage}” was posted to the webhook. No run has reported yet.",
    sent: "The request has been sent and cannot be cancelled. If the webhook times out or no run reports, the period becomes “Outcome unknown”.",
  },
  called: {
    issued: "A request to resume from “{stage}” is about to be sent to {system}.",
    claimed: "{system} was asked to resume from “{stage}”. No new run has been seen yet.",
    step: "Sent to {system}",
    sent: "The request has been sent and cannot be cancelled. If no new run appears, the period becomes “Outcome unknown”.",
  },
  byHand: {
    issued: "A resume from “{stage}” is waiting for someone to start it by hand.",
    lead: "Now start the job yourself for {period}, where it usually runs. Run only “{stage}” and the stages after it.",
    counts:
      "The resume ends when the job's source reports the next run for {period}. If that run was meant to skip a finished write, you will then be asked to check what it did.",
    record: {
      own: "If the job sends its own records or asks the server before it starts, give it this <code>orderId</code> and skip step 2: <code>{id}</code>",
      lead: "When it has succeeded, report that with this command. RESUMEGATE_TOKEN must be set to the job's token.",
      label: "Record",
      failed: "If it fails, send the same with <code>failed</code> in place of <code>succeeded</code>.",
    },
    ping: {
      own: "If the job sends its own pings, add <code>?order={id}</code> to them and skip step 2.",
      lead: "When it has succeeded, send this ping.",
      label: "Ping",
      failed: "If it fails, put <code>/fail</code> before the question mark.",
    },
    otherwise: "If no record will be sent, cancel this resume afterwards and close the period as fixed by hand.",
  },
  shut: {
    title: "This resume is no longer allowed",
    body: "Something changed while this dialog was open. Close it and read the page again. The reason that you typed is kept.",
  },
  way: {
    manual: "To resume, you paste one command on the job's host.",
    online: "The agent {agent} is online, and can run a resume.",
    offline: "The agent {agent} is offline (last seen <ago></ago>). You can paste a command instead.",
    webhook: "The resume request is posted to the job's webhook.",
    unsigned: "The job's webhook has no signing secret, so a resume request cannot be sent. An admin can create one.",
    neverSeen: "No agent has connected for this job. You can paste a command instead.",
    noRunner: "No agent or runner has connected for this job. To resume, you start it yourself.",
    by_hand: "Resumegate cannot start this job. To resume, you start it yourself, where it usually runs.",
  },
  plan: {
    stages: "What will run",
    reused: "Reused, not run",
    runs: "Will run",
    saves: "Will run and save",
    sends: "Will run and send",
    repeats: "Will run a second time",
    sent: "What will be sent",
    sentBy: "Whatever “{stages}” sends for {period}, once.",
    wholeCommandAgain: "The whole command runs again, including anything that it sends.",
    wholeCommand: "The whole command runs, including anything that it sends.",
    noneMarked: "None of the stages that will run is marked as sending. If they do send anything, it will go out.",
    fromTopUnlessSkips:
      "Unless its command line has --skips, the whole command runs again, including anything that it sends. The host declines if that would repeat a write that is not safe to repeat.",
    nothingSent: "Nothing.",
    caps: "Limits",
    webhook:
      "The request is posted once and never retried. A timeout counts as “Outcome unknown”, because the work may have started.",
    by_hand: "This request starts nothing. It records your decision, and waits for the run that you start.",
    noCaps: "This job has no limits.",
    left: {
      resumes: "Resumes left: {left} of {limit}",
      durationSeconds: "Running time left: {left} of {limit}",
      costUsd: "Budget left: {left} of {limit}",
    },
  },
  step: {
    ordered: "Requested by {name}",
    claimed: "Picked up by the host",
    claimedBy: "Picked up by {agent}",
    posted: "Posted to the webhook",
    started: "New run started",
    ended: "New run ended",
    notYet: "not yet",
  },
  manual: {
    lead: "Run this on the job's host, with RESUMEGATE_URL and RESUMEGATE_TOKEN set. If the job has a resumegate.yaml, run it in that folder.",
    agentAway:
      "No agent is online. Start the agent, or run this on the job's host. If the job has a resumegate.yaml, run it in that folder.",
    command: "Command",
    declinedBefore:
      "The host declined the last resume. Unless you have fixed the cause, do not use the command below. Instead, run the job's usual command with <code>--period {period}</code>. That counts as this resume.",
    orUsualCommand:
      "You can also run the job's usual command with <code>--period {period}</code>, which counts as this resume. Do that if the host keeps nothing between runs, as in a container.",
  },
  endCause: {
    run_ended: "Its run ended.",
    new_facts: "It was cancelled before it started, because new information arrived.",
    day_passed:
      "It was cancelled before it started, because a new day or the next scheduled time had come. The command might now process a different period.",
    newer_period_saved: "It was cancelled before it started, because a later period was saved.",
    job_paused: "It was cancelled before it started, because the job was paused.",
    upstream_changed: "It was cancelled before it started, because a job that it needs is no longer done.",
    by_person: "A person cancelled it. Nothing ran.",
    declined: "The host declined it. Nothing ran.",
    answers_lapsed: "It expired, because nothing started it while the checklist's answers were still valid.",
    restored:
      "The database was restored from a backup. The resume may have run, so the request will not be sent again.",
    claimant_silent:
      "A host picked it up and then went silent. The resume may have run, so the request will not be sent again.",
    probe_disagrees: "It was cancelled before it started, because the host inspection contradicted an answer.",
    webhook_not_sent: "It could not be sent to the webhook. Nothing ran.",
    webhook_unanswered:
      "The webhook timed out or returned an error. The work may have started, so the request will not be sent again.",
    source_down: "It was cancelled before it started, because Resumegate could no longer sync with the job's source.",
    call_not_sent: "The request was not sent to the system that runs the job, or was refused. It started nothing.",
    call_unanswered:
      "The request was sent to the system that runs the job, but no new run appeared. The work may have started, so the request will not be sent again.",
    run_silent: "Its run started and then went silent. It may have written data.",
  },
} as const;
