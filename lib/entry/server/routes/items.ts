import { backlogInput, takeItemBacklog } from "@/lib/core/records/take-item-backlog";
import { changesInput, takeItemChanges } from "@/lib/core/records/take-item-changes";
import { sendDownload } from "@/lib/entry/server/file-transfers";
import { admit } from "@/lib/entry/server/identify";
import { ruleOnItems, rulingInput } from "@/lib/features/decisions/rule-on-items";
import { FOR_HOSTS, get, post, type Route } from "@/lib/platform/http/route";
import { exportItems, itemsFilter, itemsQuery, listItems } from "@/lib/views/decision/list-items";

const EXPORT = { summary: "Export a period's items as CSV", who: "responder", query: itemsFilter } as const;

// IDs are masked where they are stored, so that an answer can name them as they were sent.
export const itemRoutes: Route[] = [
  post(
    "/api/v1/items/changes",
    { summary: "Store what a run did with its items", ...FOR_HOSTS, body: changesInput, verbatim: ["changes"] },
    ({ actor, body, now }) => takeItemChanges(actor, body, now),
  ),
  post(
    "/api/v1/items/backlog",
    {
      summary: "Store what up to 100 runs did with their items",
      ...FOR_HOSTS,
      body: backlogInput,
      verbatim: ["changes"],
    },
    ({ actor, body }) => takeItemBacklog(actor, body),
  ),
  get(
    "/api/v1/items",
    { summary: "List or search a period's items", who: "responder", query: itemsQuery },
    ({ actor, query, now }) => listItems(actor, query, now),
  ),
  get("/api/v1/items/export", EXPORT, async ({ actor, query, now, request, response }) =>
    sendDownload(response, {
      name: `items-${now.toISOString().slice(0, 10)}`,
      format: "csv",
      body: await exportItems(actor, query, now, () => admit(request, EXPORT)),
    }),
  ),
  post(
    "/api/v1/items/rulings",
    {
      summary: "Answer for items, leave them out, or put them back",
      who: "responder",
      body: rulingInput,
      verbatim: ["ids"],
    },
    ({ actor, body, now }) => ruleOnItems(actor, body, now),
  ),
];
