import type { ItemView } from "@/lib/protocol/items";
import type { JobView } from "@/lib/protocol/jobs";
import { jobPath } from "@/lib/protocol/links";
import type { DecisionView, Page } from "@/lib/protocol/periods";
import type { ServerClient } from "@/lib/runner/server/server-client";
import { printLine, PersonLeft, type Prompter } from "@/lib/runner/system/terminal";
import { fill, type Words } from "./words";

/** One person at one terminal, deciding about one job. */
export interface Session {
  server: ServerClient;
  prompter: Prompter;
  words: Words;
  job: JobView;
}

export function readJobView(server: ServerClient, name: string): Promise<JobView> {
  return server.callOnce("GET", jobPath(name));
}

export function readDecision({ server, job }: Session, period: string): Promise<DecisionView> {
  return server.callOnce("GET", `/decision?${new URLSearchParams({ job: job.name, period })}`);
}

/** A stage's items in one state, read a page at a time as they are needed. */
export async function* readItems(
  { server }: Session,
  { job, period }: DecisionView,
  { stage, state }: { stage: string; state: string },
): AsyncGenerator<ItemView> {
  const query = new URLSearchParams({ job, period, stage, state });
  for (;;) {
    const { items, nextCursor } = await server.callOnce<Page<ItemView>>("GET", `/items?${query}`);
    yield* items;
    if (!nextCursor) return;
    query.set("cursor", nextCursor);
  }
}

/** Names the facts that the person saw, so that the server refuses an act on older ones. Never sent twice. */
export function act<Answer>({ server }: Session, path: string, seen: DecisionView, fields: object): Promise<Answer> {
  const { job, period, version } = seen;
  return server.callOnce("POST", path, { body: { job, period, version, ...fields } });
}

/** A Japanese keyboard may be left in full-width mode. */
export function keyword(typed: string): string {
  return typed.normalize("NFKC").toLowerCase();
}

export async function pick<Item>(
  { prompter, words }: Session,
  question: string,
  items: Item[],
  describe: (item: Item) => string,
): Promise<Item> {
  if (items.length === 1) return items[0] as Item;
  items.forEach((item, index) => printLine(`  ${index + 1}. ${describe(item)}`));
  for (;;) {
    const typed = keyword(await prompter.ask(question));
    if (typed === "q") throw new PersonLeft();
    const item = items[Number(typed) - 1];
    if (item !== undefined) return item;
    printLine(fill(words.terminal.pickFrom, { most: items.length }));
  }
}
