import { z } from "zod";
import type { Change } from "@/lib/platform/database/changes";

/** PostgreSQL takes under 8,000 bytes. The rest is room for the envelope. */
const NAME_BYTES_PER_PAYLOAD = 7000;
/** Beyond this many changed jobs, the others read everything again. */
const MOST_JOBS_NAMED = 2000;

const payloadShape = z.object({
  from: z.string().regex(/^resumegate [0-9a-f-]{36}$/),
  kinds: z.array(z.enum(["work", "access", "anything"]).catch("anything")),
  jobs: z.array(z.string()),
});

/** What the other servers have yet to be told. It stays small however long they cannot be reached. */
export interface News {
  kinds: Set<Exclude<Change[0], "job">>;
  jobs: Set<string>;
}

export const noNews = (): News => ({ kinds: new Set(), jobs: new Set() });

export function addChange(news: News, change: Change): void {
  if (change[0] !== "job") news.kinds.add(change[0]);
  else if (news.jobs.size < MOST_JOBS_NAMED) news.jobs.add(change[1]);
  else if (!news.jobs.has(change[1])) news.kinds.add("anything");
}

/** At least one, so that a server with no news is still heard. */
export function payloadsOf(from: string, news: News): string[] {
  const payloads: string[] = [];
  let [jobs, bytes] = [[] as string[], 0];
  for (const name of news.kinds.has("anything") ? [] : news.jobs) {
    const size = Buffer.byteLength(JSON.stringify(name)) + 1;
    if (bytes + size > NAME_BYTES_PER_PAYLOAD) {
      payloads.push(JSON.stringify({ from, kinds: [], jobs }));
      [jobs, bytes] = [[], 0];
    }
    jobs.push(name);
    bytes += size;
  }
  return [...payloads, JSON.stringify({ from, kinds: [...news.kinds], jobs })];
}

/** Null for what no server sent. */
export function readPayload(payload: string): { from: string; changes: Change[] } | null {
  try {
    const { from, kinds, jobs } = payloadShape.parse(JSON.parse(payload));
    return { from, changes: [...jobs.map((name): Change => ["job", name]), ...kinds.map((kind): Change => [kind])] };
  } catch {
    return null;
  }
}
