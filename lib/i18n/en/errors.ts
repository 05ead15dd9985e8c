import { INVALID } from "@/lib/base/invalid";
import { requestErrors } from "./request-errors";
import { accessErrors } from "./access-errors";
import { scheduleErrors } from "./schedule-errors";
import { decisionErrors } from "./decision-errors";
import { planErrors } from "./plan-errors";
import { jobErrors } from "./job-errors";
import { channelErrors } from "./channel-errors";
import { sourceErrors } from "./source-errors";
import { resumeErrors } from "./resume-errors";
import { startErrors } from "./start-errors";

export const errors = {
  start: startErrors,
  resume: resumeErrors,
  source: sourceErrors,
  channel: channelErrors,
  job: jobErrors,
  plan: planErrors,
  decision: decisionErrors,
  schedule: scheduleErrors,
  access: accessErrors,
  request: requestErrors,
  invalid: INVALID,
} as const;
