import { jobPath } from "@/lib/protocol/links";
import type { Connection, Notepad, NotepadChange, NotepadEntry } from "./api";
import { openGateway, type Answer } from "./gateway";
import { checkedKey, jobOf } from "./item";

export function notepad(connection: Connection = {}): Notepad {
  const { env = process.env } = connection;
  const path = `${jobPath(jobOf(connection))}/notepad`;
  const gateway = openGateway(env);

  function refusal({ status, body }: Answer): Error {
    if (status === 401) return new Error(`${gateway.name} does not accept RESUMEGATE_TOKEN.`);
    if (status >= 400 && typeof body.detail === "string") return new Error(body.detail);
    return new Error(`${gateway.name} answered ${status}, but not as Resumegate would. Check RESUMEGATE_URL.`);
  }

  async function* read<Row>(part: string, filter: Record<string, string>): AsyncGenerator<Row> {
    const query = new URLSearchParams({ ...filter, limit: "1000" });
    for (;;) {
      const answer = await gateway.ask({ path: `${path}${part}?${query}`, repeatable: true });
      if (isUnknownJob(answer)) return;
      const { items, nextCursor } = answer.body;
      if (answer.status !== 200 || !Array.isArray(items)) throw refusal(answer);
      yield* items as Row[];
      if (typeof nextCursor !== "string") return;
      query.set("cursor", nextCursor);
    }
  }

  async function write(key: string, value: string | null, expect?: string | null): Promise<boolean> {
    const body = { key: checkedKey(key), value, expect, runId: env.RESUMEGATE_RUN_ID || undefined };
    // Sent again, a compare-and-set would lose to its own first try.
    const answer = await gateway.ask({ path, body, repeatable: expect === undefined });
    if (expect !== undefined && answer.body.code === "conflict") return false;
    if (answer.status >= 300 || !("entry" in answer.body)) throw refusal(answer);
    return true;
  }

  return {
    async get(key) {
      for await (const entry of read<NotepadEntry>("", { key: checkedKey(key) })) return entry.value;
      return null;
    },
    async set(key, value) {
      await write(key, value);
    },
    replace: (key, expected, value) => write(key, value, expected),
    async delete(key) {
      await write(key, null);
    },
    async list(prefix) {
      const entries: NotepadEntry[] = [];
      for await (const entry of read<NotepadEntry>("", prefix ? { prefix } : {})) entries.push(entry);
      return entries;
    },
    history: (key) => read<NotepadChange>("/history", key === undefined ? {} : { key: checkedKey(key) }),
  };
}

/** A job that has never run has an empty notepad. Any other 404 is a wrong address, and says nothing about a key. */
function isUnknownJob({ body }: Answer): boolean {
  return body.code === "not_found" && String(body.detail).startsWith("There is no job ");
}
