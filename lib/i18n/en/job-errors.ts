import { statements } from "@/lib/base/statement";

export const jobErrors = {
  badSlug: "A slug is up to 100 of a-z, 0-9, hyphens and underscores.",
  slugTaken: 'The job "{job}" has the slug "{slug}". Choose another.',
  badPingKey: "A ping key is 22 to 128 letters, digits, hyphens and underscores.",
  uuidNotPingKey: "This is the UUID of a Healthchecks check. Give the project's ping key.",
  apiKeyNotPingKey: "This is an API key. Give the project's ping key.",
  notepadNotHeld: "This job's notepad is not waiting to be confirmed.",
  notepadMasked: "Give the whole value, with the secret in place of {mask}.",
  notepadUnreadable:
    "The notepad's \"{key}\" was encrypted with another server secret. Put that secret back, or set the key again on the job's Notepad tab.",
  notepadChanged: 'The notepad\'s "{key}" is not what you expected. Read it again.',
  leadTurnsApprovalOff: "Only a lead can turn off the approval of resumes.",
  leadRaisesLimit: "Only a lead can raise this limit.",
  sinceTooEarly: "More than {most} scheduled times have passed since then. Give a later time.",
  changeReplaced: "The host has sent another change since, or this one has been decided. Read the job again.",
  notOfSource: "This job is not one that {via} runs and can resume.",
  personMarksStage: 'Only a person can mark the stage "{name}" repeatSafe.',
  personAnswers: "Only a person can answer {field}.",
  adminSetsWebhook: "Only an admin can set a webhook's address.",
  webhookNeedsAddress: "A webhook needs an address.",
  neededJobUnknown: 'There is no job named "{name}". A job has to exist before another can need it.',
  circle: "Jobs cannot need each other in a circle: {way}.",
  repeatSafeNeedsWrite: "Only a save or external stage can be marked repeatSafe.",
  calendarNeedsCron: "Only a cron schedule can have a calendar.",
  cronOrInterval: "Give cron and timeZone, or everySeconds alone.",
  addressNeedsWebhook: "Only a webhook has an address.",
  stageTwice: "Two stages have the same name.",
  stageNeedsList: "Give a list of stages' names, such as [fetch].",
  neededStageUnknown: 'The stage "{stage}" needs "{name}", but there is no stage of that name.',
  stageCircle: "Stages cannot need each other in a circle: {way}.",
  stageCircleByDefault:
    "Stages cannot need each other in a circle: {way}. A stage without needs depends on the one before it, so give it needs: [] if it needs none.",
  otherStagesRun: "That resume would now run other stages: {stages}. Read the period again.",
  leadDropsNeed: 'Only a lead can let the stage "{stage}" run without "{name}".',
  hostKnowsNoGraph:
    "This resume reuses stages of a graph, and the host has its stages in a line. Update the runner and its file there.",
  tooManyStates: "Give the states of at most {most} stages in one record.",
  questionTwice: "Two extra questions have the same id.",
  needsList: "Give a list of jobs' names, such as [extract].",
  jobTwice: "A job is listed twice.",
} as const;

export const jobError = statements("errors.job", jobErrors);
