/** What the Kubernetes connector says. */
export const kubernetes = {
  badNamespaces:
    "Give the names of namespaces, separated by commas. A name has only lowercase letters, digits and hyphens.",
  dashboardNeedsName: "The address needs a place for the name, as in the example.",
  notKubeconfig: "This is not a kubeconfig. Paste the whole file, with its clusters, users and contexts.",
  kubeconfigNoContext: "The kubeconfig has no current-context that leads to a cluster.",
  kubeconfigRunsCommand:
    "The kubeconfig signs in through {field}, and Resumegate runs no command for a kubeconfig. Make one with a service account token, as the manual shows under Kubernetes.",
  kubeconfigReadsFile:
    "The kubeconfig names a file in {field}, and Resumegate reads no file for a kubeconfig. Put the content in its place: kubectl config view --minify --flatten does that for certificates.",
  kubeconfigUnsupported:
    "The kubeconfig uses {field}, which is not supported. Connect directly, with a service account token.",
  kubeconfigBadField: "The value of {field} in the kubeconfig is not valid.",
  kubeconfigRedacted:
    "The secrets in this kubeconfig are hidden. Print it with kubectl config view --minify --flatten.",
  kubeconfigNoCredentials: "The kubeconfig has no token, and no client certificate with its key.",
  kubeconfigPlainHttp: "The server in the kubeconfig uses http, which would send the token unencrypted. Use https.",
  badCertificate: "A certificate or key in the kubeconfig cannot be used ({code}).",
  notInCluster: "Resumegate is not running in a Kubernetes Pod. Connect with a kubeconfig.",
  noServiceAccount:
    "The service account token of this Pod cannot be read ({code}). Is automountServiceAccountToken off?",

  unreachable: "Kubernetes could not be reached: {cause}.",
  credentialsRefused: "Kubernetes refused the credentials (HTTP 401). They may have expired.",
  mayNotList: "Resumegate may not list {resource} in the namespace {namespace} (HTTP 403).",
  mayNotListAll:
    "Resumegate may not list {resource} in all namespaces (HTTP 403). Apply deploy/kubernetes.yaml, or name the namespaces to read.",
  mayNotReadLogs: "Resumegate may not read the logs of Pods in the namespace {namespace} (HTTP 403).",
  tooManyRequests: "Kubernetes is busy, and has asked Resumegate to wait (HTTP 429).",
  redirects: "The address redirects (HTTP {status}). Give the address of the API server itself.",
  badStatus: "Kubernetes answered HTTP {status}.",
  notJson: "The reply is not whole JSON. Is this the address of a Kubernetes API server?",
  notUnderstood: 'The reply about {resource} is not understood, at "{place}".',
  samePage: "Kubernetes gave the same page twice.",
  noCronJob: "No CronJob was found. Check the cluster and the names of the namespaces.",

  readOnly:
    "Resumegate may not create Jobs in the namespace {namespace}, so it offers no resume. To allow that, bind the role resumegate-resume there.",
  scheduleNotRead: 'The schedule "{schedule}" or its time zone cannot be read, so a missed start will not be noticed.',
  offSchedule:
    "The last start does not fit the schedule in {zone}. Unless the schedule has just changed, set timeZone on the CronJob, or correct the time zone of the source.",
  removedAtOnce:
    "Kubernetes removes finished Jobs before Resumegate can read them, so an outcome may be unknown. Keep both history limits above 0, and ttlSecondsAfterFinished at 120 or more.",
  reportsItself:
    "The container also reports through the Resumegate runner, so this work shows as two jobs. To keep only the one that the runner reports, annotate the CronJob with resumegate/ignore=true, and archive this job.",
  retries: "Its {field} is {count}. Set it to 0, so that a person decides after each failure.",
  retriesOnFailure: "Set restartPolicy to Never and backoffLimit to 0, so that a person decides after each failure.",
  retriesIgnored: "An Ignore rule in its podFailurePolicy replaces a Pod whatever backoffLimit says.",
  suspended: "The CronJob is suspended.",
  resumeSuspended: "Resumegate creates no Job while the CronJob is suspended.",
  forbidden: "concurrencyPolicy is Forbid, and the Job {job} had not ended.",
  deadlinePassed: "The start did not come within startingDeadlineSeconds ({seconds}), so Kubernetes has given it up.",
  notCreated: "There is no Job for the latest scheduled time. The events of the CronJob may say why.",
  startOwed:
    "Kubernetes will still start the latest scheduled time as soon as it can. To run that period in any other way would run it twice.",
  skipped: "Kubernetes skipped the start at {time}. The cause at that time: {cause}",

  exitCode: "Exit code {code}",
  containerFailed: "The container {container} exited with code {code} ({cause}).",
  containerRestarted: "A container failed and was restarted. Kubernetes has kept no details.",
  podFailed: "The Pod failed ({cause}).",
  podStopped: "The Pod was stopped from outside, so its exit code of 0 does not show that it finished.",
  podNeverStarted: "The Pod ended before any container started ({cause}).",
  podWaits: "The Pod is waiting ({cause}).",
  noPodYet: "The Job has no Pod yet. Its events may say why.",
  jobSuspended: "The Job is suspended.",
  waitsTooLong: "Nothing has started after {minutes} minutes. {cause}",
  nodeLost: "The Pod was deleted, but its node has not confirmed that it stopped. It may still be running.",
  podRemoved: "The Pod was removed before its end was seen.",
  podRemovedWaiting: "The Pod was removed while it was waiting to start a container, and may have started it first.",
  podNeverSeen: "The Job counts a Pod that was removed before it was seen.",
  podsFailed: "The Job failed. Attempts that failed: {failed}. Pods that finished their part: {succeeded}.",
  podsRanAgain: "Kubernetes ran parts of the work again. Attempts that failed: {failed}.",
  jobFailed: "The Job failed ({cause}).",
  jobRemoved: "The Job was removed before its end was seen.",
  jobNeverSeen: "Kubernetes may have run a Job for this scheduled time and removed it before it was seen.",
  succeededByJob: "The Pod does not show how it ended. The Job says that it succeeded.",
  succeededByCronJob: "The Job has been removed. The CronJob says that it succeeded, but not after how many attempts.",
  toStopRetries: "To keep Kubernetes from trying again, delete the Job. Suspending the CronJob does not stop it.",
  madeByHand: "Someone created this Job in Kubernetes, outside the schedule.",

  cronJobGone: "The CronJob no longer exists.",
  cronJobReplaced: "The CronJob has been deleted and created again. Look at it, and resume again.",
  otherJob: "The Job {job} is running or has just run, and may be for this period.",
  oneAtATime: "The Job {job} is still running, and concurrencyPolicy is {policy}. Resume again once it has ended.",
  stillToCome: "The scheduled time of this period is still to come, and Kubernetes would then run it a second time.",
  ranSince: "Kubernetes has run a Job of this CronJob since the last sync.",
  jobRefused: "Kubernetes refused the Job (HTTP {status}). {message}",
} as const;
