import { z } from "zod";
import { STATUS_BY_CODE, type ProblemCode } from "@/lib/base/errors";
import { SOURCE_WAYS } from "@/lib/connectors/connectors";
import { PART_KINDS, PART_STATUSES } from "@/lib/protocol/health";
import { OWN_WAYS } from "@/lib/protocol/orders";
import { PLAN_STATUSES, STEP_STATUSES } from "@/lib/protocol/plans";
import { ITEM_ANSWERS, ITEM_FINDINGS, STANDINGS } from "@/lib/rules/decision/items";
import { RUN_STATUSES } from "@/lib/rules/decision/report";
import { STAGE_KINDS } from "@/lib/rules/decision/stages";
import { ANSWERS, BLOCKERS, REASONS, STATES } from "@/lib/rules/decision/types";
import { STEP_GROUNDS, STOP_CAUSES } from "@/lib/rules/plans/types";
import { PERIOD_UNITS } from "@/lib/rules/schedule/types";

// The fields that another program may rely on. An answer has more, for the pages, so every object is open.
const object = z.looseObject;
const text = z.string();
const time = z.iso.datetime({ offset: true });
const person = object({ id: text, name: text });
const resumeWay = z.enum([...OWN_WAYS, ...SOURCE_WAYS]);
const verdict = { state: z.enum(STATES), reason: z.enum(REASONS) };

export const listOf = (item: z.ZodType): z.ZodType => object({ items: z.array(item), nextCursor: text.nullable() });

const statement = object({ code: text, text }).meta({ description: "The same message, as a code to translate." });

export const problem = object({
  title: text,
  status: z.int(),
  code: z.enum(Object.keys(STATUS_BY_CODE) as ProblemCode[]),
  detail: text,
  statement: statement.optional(),
  errors: z.array(object({ path: text, message: text, statement: statement.optional() })).optional(),
}).meta({ id: "Problem" });

export const health = object({
  status: z.enum(["ok", "degraded"]),
  watcher: object({
    lastPassAt: time.nullable(),
    fresh: z.boolean(),
    catchingUp: object({ done: z.int(), total: z.int() }).optional(),
  }),
  parts: z.array(object({ kind: z.enum(PART_KINDS), status: z.enum(PART_STATUSES), at: time.nullable() })),
});

export const invitation = object({ id: text, inviteUrl: text });
export const newToken = object({ id: text, token: text });
export const newOrder = object({ orderId: text });
export const newHandoff = object({ id: text });
export const slots = object({ slots: z.array(time), periods: z.array(text) });

export const job = object({
  name: text,
  confirmed: z.boolean(),
  schedule: z.union([object({ cron: text, timeZone: text }), object({ everySeconds: z.int() })]).nullable(),
  period: object({ unit: z.enum(PERIOD_UNITS), offset: z.int() }),
  since: time,
  graceSeconds: z.int(),
  silenceSeconds: z.int(),
  maxDurationSeconds: z.int(),
  answerTtlSeconds: z.int(),
  stages: z.array(
    object({ name: text, kind: z.enum(STAGE_KINDS), repeatSafe: text.optional(), needs: z.array(text).optional() }),
  ),
  caps: object({ resumes: z.int().nullable(), durationSeconds: z.int().nullable(), costUsd: z.number().nullable() }),
  catchUp: z.enum(["each", "latest"]),
  needsApproval: z.boolean(),
  paused: z.boolean(),
  resume: object({ via: resumeWay, url: text.nullish() }),
  resumeWay,
  needs: z.array(text),
  waitSeconds: z.int(),
  tags: z.array(text),
  owner: text.nullable(),
  runbook: text.nullable(),
  formerNames: z.array(text),
  archive: object({ at: time, by: text, reason: text }).nullable(),
}).meta({ id: "Job" });

const times = object({ count: z.int(), meanSeconds: z.number().nullable(), longestSeconds: z.number().nullable() });
const figures = object({
  periods: z.int(),
  ok: z.int(),
  stopped: z.int(),
  closed: z.int(),
  everStopped: z.int(),
  successRate: z.number().nullable(),
  acknowledge: times,
  recover: times,
  duration: times,
  costUsd: z.number(),
});
export const stats = object({
  items: z.array(figures.extend({ job: text })),
  tags: z.array(figures.extend({ tag: text })),
  total: figures,
});

export const receipt = object({ accepted: z.int(), duplicates: z.int(), warnings: z.array(text) });
export const importAnswer = receipt.extend({
  records: z
    .array(object({ job: text, runId: text }))
    .optional()
    .meta({ description: "With `dryRun=true` only: the records as they were read." }),
});

const itemCounts = object({
  stage: text,
  total: z.int(),
  done: z.int(),
  inDoubt: z.int(),
  refused: z.int(),
  notTried: z.int(),
  leftOut: z.int(),
  vanished: z.int(),
}).meta({ id: "ItemCounts" });

export const item = object({
  stage: text,
  id: text,
  state: z.enum(STANDINGS),
  answer: z.enum(ITEM_ANSWERS).nullable(),
  finding: object({ result: z.enum(ITEM_FINDINGS), detail: text.nullable() }).nullable(),
  ref: text.nullable(),
}).meta({ id: "Item" });

export const itemsChanged = object({ changed: z.int(), unknown: z.array(text), unchanged: z.array(text) });

export const period = object({
  job: text,
  period: text,
  version: z.int(),
  ...verdict,
  items: z.array(itemCounts),
  span: object({ count: z.int(), from: text, to: text })
    .optional()
    .meta({ description: "Set where one row stands for a day's missed periods after an outage." }),
}).meta({ id: "Period" });

export const decision = object({
  ...period.shape,
  runs: z.array(object({ runId: text, status: z.enum(RUN_STATUSES), lastStage: text.nullable() })),
  checklist: z.array(object({ item: text, answer: z.enum(ANSWERS).nullable() })),
  gate: object({
    action: z.enum(["none", "locked", "hand_off", "close", "resume"]),
    fromStage: text.nullable(),
    run: z.array(text).meta({ description: "The stages that a resume would run, in the job's order." }),
    blockers: z.array(object({ code: z.enum(BLOCKERS), message: text })),
  }),
}).meta({ id: "Decision" });

const planStep = { job: text, period: text, action: z.enum(Object.keys(STEP_GROUNDS)), why: text };

export const newPlan = object({ id: text });

export const planPreview = object({
  job: text,
  from: text,
  to: text,
  revision: text,
  steps: z.array(object(planStep)),
  checklist: z.array(object({ item: text, kind: text })),
}).meta({ id: "PlanPreview" });

export const plan = object({
  id: text,
  status: z.enum(PLAN_STATUSES),
  stop: object({ cause: z.enum(STOP_CAUSES), job: text.optional(), period: text.optional() }).nullable(),
  steps: z.array(object({ ...planStep, status: z.enum(STEP_STATUSES) })),
}).meta({ id: "Plan" });

export const handoff = object({
  id: text,
  job: text,
  period: text,
  status: z.enum(["open", "accepted", "withdrawn", "sent_back"]),
  from: person,
  to: person,
  condition: text,
  review: object({
    outcome: z.enum(["signed_off", "sent_back"]),
    by: person,
    at: time,
    selfSigned: z.boolean(),
  }).nullable(),
}).meta({ id: "Handoff" });
