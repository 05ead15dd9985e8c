export const graph = {
  drawing: "Stage graph",
  stoppedBesideWrite: "The run stopped in “{stage}”, which writes nothing. Other stages have written, or may have.",
  needs: "Needs {stages}",
  more: "and {count, number} more",
  rough:
    "Stages that can run side by side share a box, so a line may apply to only some of them. The list says what each stage needs.",
  list: {
    open: "List {count, plural, one {the stage} other {all # stages}}",
    label: "All stages",
  },
  mark: {
    willRun: "Will run",
    reused: "Reused",
    notRun: "Will not run",
    repeatSafe: "Safe to repeat",
  },
  said: {
    running: "running: {stages}",
    succeeded: "succeeded: {stages}",
    failed: "failed: {stages}",
    skipped: "not started: {stages}",
    not_needed: "not needed: {stages}",
    reused: "reused: {stages}",
  },
  moreCauses: "There are {count, number} more reasons in the questions above.",
  alsoStopped: "Other stages that failed or whose outcome is unknown: {stages}.",
  /** In place of the sentences that speak of earlier and later stages. */
  resume: {
    ready:
      "The resume runs {stages}.{others, plural, =0 {} one { The other stage does not run.} other { The other # stages do not run.}}",
    usualReason: "The checklist is complete. Still to run: {stages}.",
    byHand: "Now start the job yourself for {period}, where it usually runs. Run only these stages:",
    sentBy: "Whatever these stages send for {period}, once: {stages}.",
    start: "{stage} ({count, plural, one {runs # stage} other {runs # stages}})",
    startHint: "The choices differ in how many finished stages that wrote nothing are reused.",
  },
  /** Each has the key of the message that it replaces where "from {stage}" would not say what a resume runs. */
  named: {
    gate: { resumeFrom: "Resume {count, plural, one {# stage} other {# stages}}" },
    resume: {
      confirm: "Request resume of {count, plural, one {# stage} other {# stages}}",
      last: {
        declined: "The host declined the last resume, of {stages}",
        cancelled: "The last resume, of {stages}, never started",
        expired: "The last resume, of {stages}, expired before it started",
        unknown: "It is not known what the last resume, of {stages}, did",
        succeeded: "The last resume, of {stages}, ran and reported success",
        failed: "The last resume, of {stages}, ran and failed",
      },
      webhook: {
        issued: "A request to run {stages} is about to be posted to the webhook.",
        claimed: "The request to run {stages} was posted to the webhook. No run has reported yet.",
      },
      called: {
        issued: "A request to run {stages} is about to be sent to {system}.",
        claimed: "{system} was asked to run {stages}. No new run has been seen yet.",
      },
      byHand: { issued: "A resume of {stages} is waiting for someone to start it by hand." },
    },
    states: {
      sentence: {
        issued: "A resume of {stages} has been requested. It has not started yet.",
        claimed: "The host has picked up the request to run {stages}.",
        started: "The resume runs {stages}. The period is not done until the new run reports success.",
      },
    },
    timeline: { event: { resume: "{name} requested a resume of {stages} at {time}." } },
    plans: { steps: { fromStage: "It runs {stages}." } },
    handoffs: {
      approvals: { from: "Ready for a resume of {stages}." },
      message: {
        approve: "The checklist allows a resume of {stages}. A lead who answered none of the questions can approve it.",
        resumeNow: "A resume of {stages} is now allowed. Nothing runs until someone resumes it.",
      },
    },
  },
  picker: {
    search: "Name contains",
    show: "Show",
    all: "All ({count, number})",
    selectAll: "{count, plural, =0 {No stage matches} one {Select this stage} other {Select all # stages}}",
  },
  questions: {
    lead: "{count, number} questions are about one stage each. You can answer several at once.",
    hidden: "Show {count, plural, one {# more question} other {# more questions}}",
    fewer: "Show fewer questions",
    open: "Answer for several stages…",
    title: "Answer for several stages",
    description:
      "Did each of these stages save or send its result for this period, complete and only once? The records say how a stage ended, but not what it wrote, so select only stages that you have checked.",
    answer: "Answer for the selected stages",
    choose: "Choose an answer",
    yes: "Yes: they are done, and will not run again",
    no: "No: they wrote nothing, and have to run",
    cannot_tell: "Can't tell",
    answered: "Answered “{answer}”",
    submit: "{count, plural, =0 {Answer} one {Answer for # stage} other {Answer for # stages}}",
  },
  kinds: {
    spare:
      "Every stage from {system} counts as writing until a person says otherwise. If some only read or are safe to repeat, say so once and you will not be asked about them again.",
    open: "Say what the stages do…",
    title: "Say what the stages do",
    description:
      "A stage that only reads or computes, or that is safe to repeat, can run again without a question. If you are not sure, leave it as “Saves”.",
    of: "What {stage} does",
    forSelected:
      "{count, plural, =0 {Set the selected stages to} one {Set the selected stage to} other {Set the # selected stages to}}",
    choose: "Choose",
    save: "{count, plural, =0 {Save} one {Save # change} other {Save # changes}}",
    keep: "{count, plural, =0 {Apply} one {Apply # change} other {Apply # changes}}",
    role: {
      input: "Only reads",
      compute: "Only computes",
      save: "Saves",
      external: "Sends externally",
      read_only: "Safe to repeat: it only reads",
      same_result: "Safe to repeat: same result each time",
      content_keyed: "Safe to repeat: keyed by its content",
      idempotency_key: "Safe to repeat: has an idempotency key",
      unique_constraint: "Safe to repeat: has a unique constraint",
      checks_destination: "Safe to repeat: reads the destination first",
    },
  },
  form: {
    fromSource: "{system} defines these stages and what each needs. Here you say what each stage does.",
    notWrapped:
      "A wrapped command can only have a line of stages. To run these, give the job a resumegate.yaml like this one.",
    needsNothing: "Needs no other stage",
    chooseNeeds: "The stages that have to finish before this one starts",
    waitsForThis: "It needs this stage.",
    unnamed: "stage {number, number}",
    showAll: "Show all {count, number} stages",
  },
  change: {
    same: "{count, plural, one {# other stage is} other {# other stages are}} the same.",
    reordered: "The same stages, listed differently.",
    only: { now: "Removed", proposed: "New" },
  },
} as const;
