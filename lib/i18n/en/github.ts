/** What the GitHub Actions connector says. */
export const github = {
  // Settings
  notInstallationId: "An installation ID has only digits.",
  notRepositories: "Write each repository as OWNER/NAME, or OWNER/* for all of an owner's.",
  notPrivateKey: "This is not an App's private key. Paste the whole text of its .pem file.",

  // Reading
  unreachable: "GitHub could not be reached: {cause}.",
  credentialsRefused: "GitHub refused the token (HTTP 401). It may have expired.",
  appRefused: "GitHub refused the App (HTTP 401). Check its ID, its private key and this server's clock.",
  noInstallation: "GitHub has no such installation of this App (HTTP 404).",
  refused: "GitHub answered HTTP {status}: {message}",
  status: "GitHub answered HTTP {status}.",
  notFound: "It does not exist, or the token or App has no access to it (HTTP 404).",
  rateLimited: "GitHub's rate limit has been reached. Nothing is sent to it until {time} UTC.",
  notJson: "The reply is not whole JSON. Is this the address of GitHub?",
  notUnderstood: 'GitHub\'s reply is not understood, at "{place}".',
  samePage: "GitHub gave the same page twice.",
  pageElsewhere: "GitHub gives its next page at another address. Use the address that it calls its own.",
  listCutShort: "GitHub gave a list that is not complete.",
  noRepository: "The token or App sees no such repository.",
  noRepositories: "The token or App sees no repository. Give it access to those that have scheduled workflows.",
  noWorkflow: "No scheduled workflow was found in these repositories.",
  workflowNotListed: "GitHub does not list this workflow. Check that Actions is enabled for the repository.",
  cannotRead: "{subject} could not be read. {cause}",
  andOthers: "{first} Others that could not be read: {count}.",
  logTooLong: "The end of the log could not be fetched. Open the job in GitHub.",

  // A workflow
  noSchedule: "A missed start will not be noticed, because the scheduled times are not known exactly. {cause}",
  notScheduled: "The workflow no longer has a schedule.",
  severalZones: "Its cron lines are in different time zones. Put them all in one.",
  unclearCron: 'GitHub does not document what "{cron}" in {zone} means, or it never fires.',
  tooManyCrons: "Its cron lines have more than 200 characters together.",
  tooFrequent: "It asks for runs less than 5 minutes apart, which GitHub does not start.",
  cronsCoincide:
    "Two of its cron lines can fire in the same minute, and their runs cannot be told apart. Move one of them.",
  lookAlikes:
    "The workflow's jobs {jobs} have names that cannot be told apart, so a failed run can only be rerun as a whole. Begin each name with its own text.",
  fileGone: "The workflow's file is no longer on the default branch.",
  fileNotValid: "The file on the default branch cannot be read as a workflow. Check it in GitHub.",
  archived: "The repository is archived, so GitHub starts nothing in it.",
  disabledManually: "Someone has disabled this workflow in GitHub.",
  disabledInactivity:
    "GitHub has disabled this workflow, because its repository had no activity for 60 days. Enable it again in GitHub.",
  notActive: "The workflow's state in GitHub is {word}.",

  // A run
  stepFailed: 'The job "{job}" failed at the step "{step}".',
  jobFailed: 'The job "{job}" failed.',
  jobTimedOut: 'The job "{job}" timed out.',
  jobCancelled: 'The job "{job}" was cancelled, or reached its time limit.',
  jobEnded: 'The job "{job}" ended as {word}.',
  runEnded: "The run ended as {word}.",
  failureTolerated:
    'The job "{job}" did not succeed. GitHub counts the run as a success, as it does with continue-on-error.',
  jobsMissing: "GitHub counts the run as a success, but its list of jobs does not show that.",
  startupFailure: "GitHub could not start the run, and cannot rerun it. Its page there says why.",
  actionRequired: "The run needs someone to act in GitHub, such as to approve it.",
  allSkipped: "Every job was skipped by its condition, so the run did nothing.",
  runDeleted: "The run was deleted in GitHub before its end was seen.",
  otherBranch: "This run was started by hand on {branch} and succeeded. Check that it did the scheduled work.",
  mayDifferByHand:
    "This run was started by hand and succeeded, but the workflow can do other work when it is started that way. Check that it did the scheduled work.",
  mayBeForOther: "GitHub does not say which scheduled time a run is for. This one may have been for {time} UTC.",
  partlyDone:
    "Part of {stage} succeeded: {done}. A resume does not repeat that part, so keep its results. Answer only for the rest: {left}.",
  rerunBy: "{who} started this rerun.",
  startedBy: "{who} started this run outside the schedule.",
  waitsForApproval: "It waits for an environment's approval or timer in GitHub.",
  fileAtCommitUnread: "The workflow file at this run's commit could not be read, so its stages are not known.",
  jobsUnmatched:
    "This run's jobs could not be matched with those of the workflow file by their names, so every stage is in doubt.",
  noRerunsLeft: "GitHub reruns a run at most {most} times.",
  copied: "From an earlier attempt",
  neverBegan: "It never got a runner",

  // Why a resume was not sent
  cannotRunThose: "GitHub cannot run exactly these stages. The workflow may have changed.",
  enableFirst: "The workflow is disabled in GitHub. Enable it there first.",
  startedMeanwhile: "Run #{number} has just been started in GitHub, and may be doing this work.",
  rerunMeanwhile: "Someone has rerun this run in GitHub already.",
  runGone: "GitHub no longer has this run.",
  mayStillStart:
    "GitHub may still start this run itself, since it is often hours late. Try again 4 hours after the scheduled time.",
} as const;
