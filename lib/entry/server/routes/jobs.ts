import { z } from "zod";
import { jobName } from "@/lib/base/fields";
import { issueOf } from "@/lib/base/invalid";
import { SOURCE_WAYS } from "@/lib/connectors/connectors";
import { listCalendars } from "@/lib/core/calendars/calendars";
import { calendarInput, calendarName, removeCalendar, saveCalendar } from "@/lib/core/definitions/change-calendar";
import { confirmJob, decidePendingChange, pendingChangeInput } from "@/lib/core/definitions/confirm-job";
import { defineJob, definitionQuery } from "@/lib/core/definitions/define-job";
import { safeToRunAgainInput, setSafeToRunAgain } from "@/lib/core/definitions/safe-to-run-again";
import { makeWebhookSecret } from "@/lib/core/definitions/webhook-settings";
import { cancelPlannedPause, pauseInput, pauseJob, unpauseJob } from "@/lib/core/jobs/pauses";
import { previewSchedule, scheduleQuery } from "@/lib/core/jobs/upcoming-slots";
import { archiveInput, archiveJob, unarchiveJob } from "@/lib/features/jobs/archive";
import { onceJudged } from "@/lib/features/jobs/backlog";
import { deleteJob } from "@/lib/features/jobs/delete-job";
import { confirmRanges, rangesInput, readExpectedRanges } from "@/lib/features/jobs/expected-ranges";
import { renameInput, renameJob } from "@/lib/features/jobs/rename";
import { requestError } from "@/lib/i18n/en/request-errors";
import { get, post, put, byJob, remove, type Route } from "@/lib/platform/http/route";
import { JOB_MEANINGS } from "@/lib/protocol/field-meanings";
import { resumeSchema, jobInput } from "@/lib/protocol/job-definition";
import { jobsQuery, listJobs } from "@/lib/views/jobs/list-jobs";
import { readCurrentPeriod, readJob } from "@/lib/views/jobs/read-job";

const READ_ONLY = [
  "confirmed",
  "pause",
  "pendingChange",
  "notepad",
  "agent",
  "runner",
  "hosts",
  "webhookSecretSet",
  "resumeWay",
  "source",
  "warnings",
  "formerNames",
  "archive",
  "returned",
  "plannedPause",
  "expected",
];

/** So that what GET gave can be edited and sent back. The name stays, for the verb to check. */
const definitionBody = z.preprocess(
  (body, context) => {
    if (!body || typeof body !== "object" || Array.isArray(body)) return body;
    const fields = Object.keys(body);
    const readOnly = fields.filter((field) => READ_ONLY.includes(field));
    // It would be taken for an empty definition, and wipe the job's.
    if (readOnly[0] && fields.every((field) => field === "name" || readOnly.includes(field)))
      context.addIssue(issueOf(requestError("onlyReadOnly"), [readOnly[0]]));
    return readOnly[0] ? Object.fromEntries(Object.entries(body).filter(([field]) => !readOnly.includes(field))) : body;
  },
  jobInput.extend({
    resume: resumeSchema(SOURCE_WAYS).optional().describe(JOB_MEANINGS.resume),
    name: jobName.optional().meta({ description: "If given, the name in the address." }),
  }),
);

export const jobRoutes: Route[] = [
  get("/api/v1/jobs", { summary: "List jobs", who: "viewer", query: jobsQuery }, ({ actor, query, now }) =>
    listJobs(actor, query, now),
  ),
  get(
    "/api/v1/jobs/{job}",
    { summary: "Read a job", who: "viewer", jobToken: true, params: byJob },
    ({ actor, params, now }) => readJob(actor, params.job, now),
  ),
  put(
    "/api/v1/jobs/{job}",
    {
      summary: "Create or replace a job",
      who: "responder",
      jobToken: true,
      params: byJob,
      query: definitionQuery,
      body: definitionBody,
      verbatim: ["url"],
    },
    async ({ actor, params, query, body, now }) =>
      onceJudged(actor, await defineJob(actor, params.job, body, now, query)),
  ),
  put(
    "/api/v1/jobs/{job}/safe-to-run-again",
    {
      summary: "Mark a job as safe to run again, or take that back",
      who: "responder",
      params: byJob,
      body: safeToRunAgainInput,
    },
    async ({ actor, params, body, now }) => onceJudged(actor, await setSafeToRunAgain(actor, params.job, body, now)),
  ),
  get(
    "/api/v1/jobs/{job}/current-period",
    { summary: "The period of a run that starts now", who: "viewer", jobToken: true, params: byJob },
    ({ actor, params, now }) => readCurrentPeriod(actor, params.job, now),
  ),
  post(
    "/api/v1/jobs/{job}/confirm",
    { summary: "Confirm a job's definition", who: "responder", params: byJob },
    async ({ actor, params, now }) => onceJudged(actor, await confirmJob(actor, params.job, now)),
  ),
  post(
    "/api/v1/jobs/{job}/pending-change",
    { summary: "Accept or reject a job token's change", who: "responder", params: byJob, body: pendingChangeInput },
    async ({ actor, params, body, now }) => onceJudged(actor, await decidePendingChange(actor, params.job, body, now)),
  ),
  post(
    "/api/v1/jobs/{job}/pause",
    { summary: "Pause a job, now or from a later time", who: "responder", params: byJob, body: pauseInput },
    ({ actor, params, body, now }) => pauseJob(actor, params.job, body, now),
  ),
  post(
    "/api/v1/jobs/{job}/unpause",
    { summary: "Lift a pause", who: "responder", params: byJob },
    ({ actor, params, now }) => unpauseJob(actor, params.job, now),
  ),
  get(
    "/api/v1/jobs/{job}/expected-ranges",
    { summary: "Read a job's expected ranges, and those that its history suggests", who: "viewer", params: byJob },
    ({ actor, params, now }) => readExpectedRanges(actor, params.job, now),
  ),
  put(
    "/api/v1/jobs/{job}/expected-ranges",
    { summary: "Confirm a job's expected ranges", who: "responder", params: byJob, body: rangesInput },
    ({ actor, params, body, now }) => confirmRanges(actor, params.job, body, now),
  ),
  remove(
    "/api/v1/jobs/{job}/planned-pause",
    { summary: "Cancel a pause that has not begun", who: "responder", params: byJob },
    ({ actor, params, now }) => cancelPlannedPause(actor, params.job, now),
  ),
  post(
    "/api/v1/jobs/{job}/rename",
    {
      summary: "Rename a job. Its former names go on working",
      who: "responder",
      params: byJob,
      body: renameInput,
      verbatim: ["name"],
    },
    ({ actor, params, body, now }) => renameJob(actor, params.job, body, now),
  ),
  post(
    "/api/v1/jobs/{job}/archive",
    { summary: "Archive a job that has no open stop", who: "responder", params: byJob, body: archiveInput },
    ({ actor, params, body, now }) => archiveJob(actor, params.job, body, now),
  ),
  post(
    "/api/v1/jobs/{job}/unarchive",
    { summary: "Take a job out of the archive", who: "responder", params: byJob },
    ({ actor, params, now }) => unarchiveJob(actor, params.job, now),
  ),
  remove(
    "/api/v1/jobs/{job}",
    { summary: "Delete an archived job with its history", who: "admin", params: byJob },
    ({ actor, params, now }) => deleteJob(actor, params.job, now),
  ),
  post(
    "/api/v1/jobs/{job}/webhook-secret",
    { summary: "Make a new signing secret, shown once", who: "admin", params: byJob, status: 201 },
    ({ actor, params, now }) => makeWebhookSecret(actor, params.job, now),
  ),
  get(
    "/api/v1/schedule",
    { summary: "Preview a cron line's scheduled times", who: "viewer", jobToken: true, query: scheduleQuery },
    ({ query, now }) => previewSchedule(query, now),
  ),
];

const byName = z.object({ name: calendarName });

export const calendarRoutes: Route[] = [
  get("/api/v1/calendars", { summary: "List calendars", who: "viewer" }, ({ actor }) => listCalendars(actor)),
  put(
    "/api/v1/calendars/{name}",
    {
      summary: "Create or replace a calendar",
      who: "responder",
      params: byName,
      query: z.object({ create: z.stringbool().optional() }),
      body: calendarInput,
    },
    ({ actor, params, query, body, now }) => saveCalendar(actor, params.name, body, now, query),
  ),
  remove(
    "/api/v1/calendars/{name}",
    { summary: "Remove a calendar that no job follows", who: "responder", params: byName },
    ({ actor, params, now }) => removeCalendar(actor, params.name, now),
  ),
];
