import type { ItemChange } from "@/lib/rules/decision/item-changes";
import type { ServerApi } from "./api";
import { ago, newJob } from "./stops";

export const MAILER = { stages: [{ name: "mail", kind: "external" }] };
export const MAILER_FAILED = { status: "failed", failedStage: "mail", exitCode: 2 };

/** The IDs from the number `first` to the number `last`. */
export const customers = (first: number, last = first) =>
  Array.from({ length: last - first + 1 }, (_, offset) => `customer${first + offset}@example.com`);

const stage = "mail";

/** What a mailer's run reports, by the numbers of its customers. */
export const mailer = {
  lists: (last: number): ItemChange[] => [
    { stage, kind: "listed", ids: customers(1, last) },
    { stage, kind: "list_ended" },
  ],
  reserves: (first: number, last: number): ItemChange[] => [{ stage, kind: "reserved", ids: customers(first, last) }],
  tries: (state: "done" | "in_doubt" | "refused", first: number, last = first): ItemChange[] =>
    customers(first, last).map((id) => ({ stage, kind: "tried", id, state })),
  ends: (): ItemChange[] => [{ stage, kind: "ended" }],
};

/** A mailer that is running: it has sent the first `sent` of `total`, and reserved ten more. */
export async function runningBatch(server: ServerApi, sent: number, total: number, definition: object = {}) {
  const period = await newJob(server, { ...MAILER, ...definition });
  let from = 0;
  async function tell(...parts: ItemChange[][]) {
    const body = { ...period.key, runId: "a", from, changes: parts.flat() };
    ({ through: from } = await server.ok("POST", "/items/changes", { body }));
  }
  await period.record({ status: "running", startedAt: ago(5), lastSeenAt: ago(1) });
  await tell(mailer.lists(total), mailer.reserves(1, sent + 10), mailer.tries("done", 1, sent));
  return {
    ...period,
    tell,
    /** Its run fails, with these items in doubt. */
    async stop(first: number, last = first) {
      await tell(mailer.tries("in_doubt", first, last), mailer.ends());
      await period.record({ ...MAILER_FAILED, lastSeenAt: ago(0) });
    },
  };
}
