import { periodKey, versionedPeriodKey } from "@/lib/base/fields";
import { allowRepeat, repeatInput, approveResume, capRaiseInput, raiseCap } from "@/lib/features/decisions/approvals";
import { closePeriod, closureInput, reopenPeriod, reopeningInput } from "@/lib/features/decisions/close-period";
import { answerInput, giveAnswer } from "@/lib/features/decisions/give-answer";
import {
  addNote,
  noteInput,
  disputeInput,
  disputePeriod,
  verificationInput,
  verifyPeriod,
} from "@/lib/features/decisions/review-period";
import { listSkippable, skipMany, skippableQuery, skipsInput } from "@/lib/features/decisions/skip-many";
import { get, post, type Route } from "@/lib/platform/http/route";
import { readDecision } from "@/lib/views/decision/read-decision";
import { listPeriods, periodsQuery } from "@/lib/views/triage/list-periods";

export const decisionRoutes: Route[] = [
  get(
    "/api/v1/periods",
    { summary: "List periods, worst first", who: "viewer", assistantToken: true, query: periodsQuery },
    ({ actor, query }) => listPeriods(actor, query),
  ),
  get(
    "/api/v1/decision",
    { summary: "A period's verdict, checklist and gate", who: "viewer", assistantToken: true, query: periodKey },
    ({ actor, query, now }) => readDecision(actor, query, now),
  ),
  post(
    "/api/v1/answers",
    { summary: "Answer a checklist item", who: "responder", body: answerInput },
    ({ actor, body, now }) => giveAnswer(actor, body, now).then(() => readDecision(actor, body, now)),
  ),
  post(
    "/api/v1/closures",
    { summary: "Close a stop, running nothing", who: "responder", body: closureInput, status: 201 },
    ({ actor, body, now }) => closePeriod(actor, body, now),
  ),
  get(
    "/api/v1/skippable",
    { summary: "List the stops that wrote nothing", who: "viewer", query: skippableQuery },
    ({ actor, query, now }) => listSkippable(actor, query, now),
  ),
  post(
    "/api/v1/skips",
    { summary: "Skip many stops that wrote nothing", who: "responder", body: skipsInput },
    ({ actor, body, now }) => skipMany(actor, body, now),
  ),
  post(
    "/api/v1/reopenings",
    { summary: "Reopen a closed period, or its whole batch", who: "responder", body: reopeningInput, status: 201 },
    ({ actor, body, now }) => reopenPeriod(actor, body, now),
  ),
  post(
    "/api/v1/verifications",
    { summary: "Verify an ok period", who: "responder", body: verificationInput, status: 201 },
    ({ actor, body, now }) => verifyPeriod(actor, body, now),
  ),
  post(
    "/api/v1/disputes",
    { summary: "Dispute an ok period", who: "responder", body: disputeInput, status: 201 },
    ({ actor, body, now }) => disputePeriod(actor, body, now),
  ),
  post(
    "/api/v1/notes",
    { summary: "Add a note to a period", who: "responder", body: noteInput, status: 201 },
    ({ actor, body, now }) => addNote(actor, body, now),
  ),

  post(
    "/api/v1/approvals",
    { summary: "Approve a resume", who: "lead", body: versionedPeriodKey, status: 201 },
    ({ actor, body, now }) => approveResume(actor, body, now),
  ),
  post(
    "/api/v1/cap-raises",
    { summary: "Raise a limit for one period", who: "lead", body: capRaiseInput, status: 201 },
    ({ actor, body, now }) => raiseCap(actor, body, now),
  ),
  post(
    "/api/v1/repeats",
    { summary: "Allow a done stage to be repeated", who: "lead", body: repeatInput, status: 201 },
    ({ actor, body, now }) => allowRepeat(actor, body, now),
  ),
];
