export const resume = {
  title: "Resume {job}",
  description: "One new run, for the period {period}.",
  reason: "Reason",
  usualReason: "The checklist is confirmed. The work from “{stage}” on has to run.",
  startAt: "Start at",
  startAtHint: "A later start reuses finished work that wrote nothing.",
  confirm: "Confirm: resume from {stage}",
  leave: "Close",
  cancel: "Cancel the resume",
  expires: "Expires at <time></time> unless it has started.",
  last: {
    declined: "The host declined the last resume, from “{stage}”",
    cancelled: "The last resume, from “{stage}”, never started",
    expired: "The last resume, from “{stage}”, expired before it started",
    unknown: "It is not known what the last resume, from “{stage}”, did",
    succeeded: "The last resume, from “{stage}”, ran and reported success",
    failed: "The last resume, from “{stage}”, ran and failed",
  },
  held: "This resume waits until the run of <period></period> has ended, because the job is set not to overlap.",
  toManual:
    "For a manual resume, first choose “A person, who pastes a command” in <settings>the job's settings</settings>.",
  oneStep: {
    reason: "The job is safe to run again.",
    notRunning: "By confirming, you also say that no run of this period is still active.",
  },
  variables: {
    changed: "These variables have other values in the job's latest start:",
    useLatest: "Use the latest values",
    useLatestHint:
      "Choose this if you have fixed a setting since. Otherwise the resume uses this period's own values. No value leaves the host.",
  },
  decline: {
    outer_pipeline: {
      cause:
        "The command was one part of a pipeline or of a line with &&, and the runner cannot start the other parts.",
      remedy:
        "For this period, order a manual resume and start the usual command with <code>--period {period}</code>. For later ones, put the whole line inside <code>sh -c</code>.",
    },
    input_not_kept: {
      cause: "The host could not keep what the command was given on its standard input.",
      remedy:
        "Order a manual resume, and start the usual command with the same input and <code>--period {period}</code>.",
    },
    file_unusable: {
      cause: "The file that was the command's input or output is gone, or cannot be used in the same way.",
      remedy: "Put the file back as it was and resume again, or do this period's work by hand.",
    },
    folder_gone: {
      cause: "The folder that the command was started in is gone.",
      remedy:
        "Put the folder back and resume again. Or order a manual resume, and start the usual command with <code>--period {period}</code>.",
    },
    work_folder_gone: {
      cause: "The resume would reuse “{subject}”, but the files that it left in the work folder are gone.",
      remedy:
        "Put the work folder back, or resume from that stage or an earlier one. If a stage that writes would run again, a lead has to allow that.",
    },
    arguments_vary: {
      cause:
        "This period never started on the host. The job's recent starts had differing or dated arguments, so the right ones are not known.",
      remedy:
        "Order a manual resume, and start the command yourself with this period's arguments and <code>--period {period}</code>.",
    },
    variables_vary: {
      cause:
        "This period never started on the host. These variables differed between the job's recent starts, or held a date: <code>{subject}</code>.",
      remedy:
        "If the latest values are right for this period, resume again and choose “Use the latest values”. Otherwise order a manual resume, and start the command yourself with this period's values and <code>--period {period}</code>.",
    },
    other_arguments: {
      cause: "The command was started with other arguments than this period's own, so it would have done other work.",
      remedy:
        "Order the resume again. Then use the command that this page gives, or start the usual one with this period's own arguments.",
    },
    no_environment: {
      cause: "This period was started before the runner was upgraded, so its variables were not kept.",
      remedy:
        "After the job's next start, resume again and choose “Use the latest values”. Or order a manual resume now, and start the usual command with <code>--period {period}</code>.",
    },
    cannot_skip: {
      cause: "The command can only start from its top, so it would repeat “{subject}”.",
      remedy:
        "Do the rest by hand, or have a lead allow the repeat. If the script can skip finished stages, add <code>--skips</code> to its line.",
    },
    stages_differ: {
      cause: "The job's stages on the host are not the ones that this resume was ordered for.",
      remedy: "Make the host's line or resumegate.yaml agree with the job's settings, and resume again.",
    },
    still_running: {
      cause: "A process of an earlier run is still alive on the host.",
      remedy: "Wait for it to end, or end it yourself. Then check what it did before you resume again.",
    },
    result_found: {
      cause: "The host found the result of “{subject}” already there, so the resume would have written it twice.",
      remedy:
        "Look at the destination. If the result is right, answer Yes for that stage. If it does not belong there, remove it and resume again.",
    },
  },
  webhook: {
    issued: "A resume from “{stage}” is about to be posted to the webhook.",
    claimed: "The order to resume from “{stage}” was posted to the webhook. No run has reported yet.",
    sent: "The order has left, and cannot be called back. If the webhook times out or no run reports, the period becomes Unknown.",
  },
  called: {
    issued: "A resume from “{stage}” is waiting to be passed to {system}.",
    claimed: "{system} was asked to resume from “{stage}”. No new run has been seen yet.",
    step: "Passed to {system}",
    sent: "The call has left, and cannot be called back. If no new run is seen, the period becomes Unknown.",
  },
  byHand: {
    issued: "A resume from “{stage}” is waiting for someone to start it by hand.",
    lead: "Now start the job yourself for {period}, where it usually runs, from “{stage}” only.",
    counts:
      "The resume ends when its source reports the next run for {period}. If a finished write was to be left out, you then confirm what that run did.",
    record: {
      own: "If the job sends its own records or takes a lease, give it this <code>orderId</code> and skip step 2: <code>{id}</code>",
      lead: "When it has succeeded, report that. RESUMEGATE_TOKEN must hold the job's token.",
      label: "Record",
      failed: "If it fails, send the same with <code>failed</code> in place of <code>succeeded</code>.",
    },
    ping: {
      own: "If the job sends its own pings, add <code>?order={id}</code> to them and skip step 2.",
      lead: "When it has succeeded, send this ping.",
      label: "Ping",
      failed: "If it fails, put <code>/fail</code> before the question mark.",
    },
    otherwise: "If no record will come, cancel this resume afterwards and close the period as repaired by hand.",
  },
  shut: {
    title: "This resume is no longer allowed",
    body: "Something changed while this was open. Close it and look at the page again. The reason that you typed is kept.",
  },
  way: {
    manual: "To resume, you paste one command on the job's host.",
    online: "A resume is run by the agent {agent}, which is online.",
    offline: "The agent {agent} is offline (last seen <ago></ago>). You can paste a command instead.",
    webhook: "A resume is posted to the job's webhook.",
    unsigned: "The job's webhook has no signing secret, so a resume cannot be sent. An admin can make one.",
    neverSeen: "No agent has connected for this job. You can paste a command instead.",
    noRunner: "No agent or runner has connected for this job. To resume, you start it yourself.",
    by_hand: "Nothing here can start this job. To resume, you start it yourself, where it usually runs.",
  },
  plan: {
    stages: "What will run",
    reused: "Reused, not run",
    runs: "Runs",
    saves: "Runs and saves",
    sends: "Runs and sends",
    repeats: "Runs a second time",
    sent: "What is sent",
    sentBy: "What “{stages}” sends for {period}, once.",
    wholeCommandAgain: "The whole command runs again, with anything that it sends.",
    wholeCommand: "The whole command runs, with anything that it sends.",
    noneMarked: "None of the stages that run is marked as sending. Anything that they do send goes out.",
    fromTopUnlessSkips:
      "If its line has no --skips, the whole command runs again, with anything that it sends. The host declines where that would repeat an unsafe write.",
    nothingSent: "Nothing.",
    caps: "Left of the caps",
    webhook: "It is posted once and never again. A timeout counts as Unknown, since the work may have begun.",
    by_hand: "Confirming starts nothing. It records your decision, and waits for the run that you start.",
    noCaps: "This job has no caps.",
    left: {
      resumes: "{left} of {limit} resumes",
      durationSeconds: "{left} of {limit}",
      costUsd: "{left} of {limit}",
    },
  },
  step: {
    ordered: "Ordered by {name}",
    claimed: "Taken by the host",
    claimedBy: "Taken by {agent}",
    posted: "Posted to the webhook",
    started: "New run started",
    ended: "New run ended",
    notYet: "not yet",
  },
  manual: {
    lead: "Run this on the job's host, in the folder with its resumegate.yaml if it has one, with RESUMEGATE_URL and RESUMEGATE_TOKEN set.",
    agentAway:
      "No agent is online. Start it, or run this on the job's host, in the folder with its resumegate.yaml if it has one.",
    command: "Command",
    declinedBefore:
      "The host declined the last resume. Unless you have fixed the cause, do not use the command below. Start the job's usual command with <code>--period {period}</code>, which carries out this resume.",
    orUsualCommand:
      "Or start the job's usual command with <code>--period {period}</code>, which carries out this resume too. Do that where the host keeps nothing between runs, as in a container.",
  },
  endCause: {
    run_ended: "Its run ended.",
    new_facts: "It was cancelled before it started, because new facts arrived.",
    day_passed:
      "It was cancelled before it started, because a new day or a later slot had come. The command might now work on that one.",
    newer_period_saved: "It was cancelled before it started, because a later period was saved.",
    job_paused: "It was cancelled before it started, because the job was paused.",
    upstream_changed: "It was cancelled before it started, because a job that it needs is no longer done.",
    by_person: "A person cancelled it. Nothing ran.",
    declined: "The host declined it. Nothing ran.",
    answers_lapsed: "It expired: nothing started it before its answers lapsed.",
    restored: "The database was restored from a backup. It may have run, and is not sent again.",
    claimant_silent: "A host took it and went silent. It may have run, and is not sent again.",
    probe_disagrees: "It was cancelled before it started, because the host's own check contradicted an answer.",
    webhook_not_sent: "It could not be sent to the webhook. Nothing ran.",
    webhook_unanswered:
      "The webhook timed out or answered with an error. The work may have begun, so it is not sent again.",
    source_down: "It was cancelled before it started, because the job's source stopped being read.",
    call_not_sent: "The job's own system could not be asked, or refused. Nothing ran.",
    call_unanswered:
      "The job's own system was asked, and no new run was seen. It may have begun, so it is not asked again.",
    run_silent: "Its run started and went silent. It may have written.",
  },
} as const;
