export const gate = {
  resume: "Resume",
  resumeFrom: "Resume from {stage}",
  close: "Close as done",
  handOff: "Hand off",
  waiting: "Locked: waiting for {count, plural, one {# answer} other {# answers}}",
  toConfirm: "Still to confirm: {items}.",
  answeredNo: "Locked: an answer is No",
  blocked: "Locked, though the checklist is complete",
  unsafe: "It is not safe to resume",
  ready: {
    title: "Ready to resume",
    body: "It starts at “{stage}”. No stage before that runs again.",
    repeats: "A lead has allowed a repeat of: {stages}.",
    approved: "Approved by {name}.",
  },
  oneStep: {
    title: "This job is safe to run again",
    body: "Resume it with one confirmation, or leave it for its next success to close.",
  },
  notBegun: {
    lead: "The record shows these stages as not begun: {stages}.",
    confirm: "Confirm all {count, number} as not done",
  },
  sameWork: {
    label: "If it always does",
    link: "Say so in the job's settings",
  },
  allDone: {
    title: "It was all done already",
    body: "Record that, and run nothing.",
  },
  byHand: {
    title: "No resume is offered",
    body: "If the answers show that it was all done, you can close it as done.",
    close: "I did the rest by hand",
  },
  handOffCause: {
    cannot_tell: "Not known: {item}.",
    later_stage_done: "Missing, though a later stage is done: {item}. A resume would repeat the later one.",
    confirmed_effect: "Answered No, though the run recorded it as confirmed: {item}.",
    notepad_disagrees: "The notepad disagrees with the destination, so a resume could skip work.",
  },
  blocker: {
    paused: "The job is paused.",
    cap_resumes: "This period has used all its resumes.",
    cap_duration: "This period has used all its running time.",
    cap_cost: "This period has used all its budget.",
    needs_approval: "A lead has to approve this resume.",
    probe_disagrees: "The host's own check disagrees.",
    handoff_open: "A hand-off is open.",
    source_down: "The job's source is not being read.",
    only_whole_job: "Hermes can only rerun the whole job, and its work is already done.",
    only_failed_stage: "n8n cannot resume this safely.",
  },
  lift: {
    source: "There may be runs that are not known here. This lifts with the source's next good sync.",
    wholeJob:
      "A rerun would do the work a second time. Check whether the result arrived. If it did not, send the saved output by hand, then close this period.",
    failedStage:
      "It can only retry a failed execution of the unchanged workflow, once, from the node that failed. Do what is left by hand, then close this period.",
    paused: "Unpause it to resume. Its schedule is then watched again too.",
    cap: "A lead can raise the cap for this period. Anyone on call can repair it by hand or skip it.",
    handoff: "This lifts when its recipient accepts it, or its author or a lead withdraws it, or a lead sends it back.",
    approvalLater: "Once the checklist allows a resume, a lead who answered none of it can approve.",
    approvalYours: "You answered none of the items. Read the answers above, and approve if you agree.",
    approvalAsk: "It is listed on the leads' Hand-offs page. A lead who answered none of the items can approve.",
    approvalAlone:
      "There is no other lead. A lead can turn approval off in the job's settings, or an admin can invite a second one. You can also repair it by hand or skip it.",
    approve: "Approve",
    jobSettings: "Job settings",
  },
} as const;
