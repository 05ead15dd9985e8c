import { z } from "zod";
import type { ZodOpenApiResponseObject as Answer } from "zod-openapi";
import * as schemas from "./answer-schemas";

const json = (description: string, schema: z.ZodType): Answer => ({
  description,
  content: { "application/json": { schema } },
});

const other = (description: string, ...types: string[]): Answer => ({
  description,
  content: Object.fromEntries(types.map((type) => [type, {}])),
});

const EMPTY = json("Done. The object is empty.", z.looseObject({}));
const EXPORT = other(
  "A file to save, in the `format` that was asked for. If a part of it fails, the connection is cut.",
  "text/csv",
  "application/jsonl",
);

export const PING_ANSWERS = {
  200: other("`OK`: it is on disk.", "text/plain"),
  201: other("`Created`: so is the job that `create=1` made.", "text/plain"),
  400: other("`invalid url format`, `invalid uuid format`, `invalid stage` or `invalid period`.", "text/plain"),
  403: other("Not recorded: a GET or HEAD from a browser, a link preview or a crawler.", "text/plain"),
  404: other("`not found`.", "text/plain"),
  405: other("Not recorded: the job takes only POST.", "text/plain"),
  409: other("`ambiguous slug`.", "text/plain"),
};

export const REFUSAL: Answer = {
  description: "Refused, with the cause. A 429 has `Retry-After`.",
  content: { "application/problem+json": { schema: schemas.problem } },
};

export const SOME_JSON = other("Done. The fields of this answer are not described here.", "application/json");

/** By method and path. A route that is not here answers `SOME_JSON`. */
export const ANSWERS: Record<string, Answer & { status?: 303 }> = {
  "GET /api/health": json(
    "The database takes writes, and the watcher is fresh or catching up. Otherwise it is 503.",
    schemas.health,
  ),
  "POST /api/v1/users": json("The person, and the link to pass on.", schemas.invitation),
  "POST /api/v1/tokens": json("The token, which is never shown again.", schemas.newToken),
  "GET /api/v1/jobs": json("A page of jobs.", schemas.listOf(schemas.job)),
  "GET /api/v1/jobs/{job}": json("The job. It can be edited and sent back.", schemas.job),
  "PUT /api/v1/jobs/{job}": json("The job as it is now, with `warnings`.", schemas.job),
  "POST /api/v1/jobs/{job}/rename": json("The job, under its new name.", schemas.job),
  "POST /api/v1/jobs/{job}/archive": json("The job, with its `archive`.", schemas.job),
  "POST /api/v1/jobs/{job}/unarchive": json("The job.", schemas.job),
  "DELETE /api/v1/jobs/{job}": EMPTY,
  "GET /api/v1/stats": json("The figures of each job and each tag, and their total.", schemas.stats),
  "GET /api/v1/schedule": json("The next scheduled times in UTC, and the period of each.", schemas.slots),
  "POST /api/v1/records": json("They are on disk.", schemas.receipt),
  "POST /api/v1/imports": {
    description:
      "The file is stored, unless `dryRun=true`. With `detail=true` the answer is JSON Lines, and its last line is a `result` or a `problem`.",
    content: { "application/json": { schema: schemas.importAnswer }, "application/jsonl": {} },
  },
  "GET /api/v1/periods": json("A page of periods.", schemas.listOf(schemas.period)),
  "GET /api/v1/decision": json("The decision, as of this moment.", schemas.decision),
  "POST /api/v1/answers": json("The decision, with the answer in it.", schemas.decision),
  "GET /api/v1/items": json("A page of items, in the order of their list.", schemas.listOf(schemas.item)),
  "POST /api/v1/items/rulings": json("How many were changed, and the IDs that were not.", schemas.itemsChanged),
  "POST /api/v1/resumes": json("The resume request is stored.", schemas.newOrder),
  "GET /api/v1/plans/preview": json("The steps and the shared checklist, as of this moment.", schemas.planPreview),
  "POST /api/v1/plans": json("The plan is stored, and its first steps are requested.", schemas.newPlan),
  "GET /api/v1/plans/{id}": json("The plan, with each step.", schemas.plan),
  "POST /api/v1/closures": EMPTY,
  "POST /api/v1/approvals": EMPTY,
  "POST /api/v1/declines": EMPTY,
  "POST /api/v1/handoffs": json("The hand-off is stored.", schemas.newHandoff),
  "POST /api/v1/handoffs/{id}/signoff": json("The hand-off, with its review.", schemas.handoff),

  "POST /mcp": other("A JSON-RPC answer. A notification gets 202, and no body.", "application/json"),
  "GET /api/v1/events": other(
    "A stream. `change` is `{all, jobs}`: read those jobs again, or everything. `tick` and `health` come every 5 s.",
    "text/event-stream",
  ),
  "GET /api/v1/wall/events": other(
    "A stream. `wall` is what `GET /api/v1/wall` gives. `refused` ends it, once the caller may no longer read.",
    "text/event-stream",
  ),
  "GET /api/v1/audit/export": EXPORT,
  "GET /api/v1/records/export": EXPORT,
  "GET /api/v1/items/export": other("A file to save.", "text/csv"),
  "GET /api/v1/imports/template": other("A file to save.", "text/csv"),
  "GET /api/v1/shift": other(
    "The report. As `md` or `csv` it is a file to save.",
    "application/json",
    "text/markdown",
    "text/csv",
  ),
  "GET /api/v1/resumegate.mjs": other("The program.", "text/javascript"),
  "GET /api/v1/resumegate.py": other("The module.", "text/x-python"),
  "GET /api/v1/resumegate.sh": other("The script.", "text/plain"),
  "GET /api/v1/resumegate.ps1": other("The script.", "text/plain"),
  "GET /api/metrics": other("Prometheus' text format.", "text/plain"),
  "GET /api/v1/single-sign-on/callback": { status: 303, description: "On to a page, signed in or with the cause." },
};
