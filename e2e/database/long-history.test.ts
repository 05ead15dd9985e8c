import { beforeAll, expect, test } from "vitest";
import { quietRank } from "@/lib/core/periods/cache-columns";
import { SYSTEM } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { read, write } from "@/lib/platform/database/database";
import { STATES } from "@/lib/rules/decision/types";
import { besideServer } from "../support/retention";
import { ago, periodOf, useServer } from "../support/stops";

const server = useServer();
const OUTCOMES = [
  { status: "succeeded" },
  { status: "succeeded" },
  { status: "failed", failedStage: "fetch" },
  { status: "succeeded" },
  { status: "failed", lastStage: "save", external: "unknown" },
];
/** Very unequal, so that one job fills whole pages. */
const JOBS = { dense: 150, "dense 𠮷": 40, sparse: 6, single: 1, gone: 2 };
const TAGGED = ["dense 𠮷", "sparse"];

interface Row {
  job: string;
  period: string;
  state: string;
  order: [rank: number, time: number];
}

let stored: Row[];

beforeAll(async () => {
  for (const [job, count] of Object.entries(JOBS)) {
    await server.ok("PUT", `/jobs/${encodeURIComponent(job)}`, { body: { tags: TAGGED.includes(job) ? ["red"] : [] } });
    const times = [600, 1200, 1800, 2400, 3000, 3600, 4200].map(ago);
    const body = Array.from({ length: count }, (_, at) => {
      // Many share a time, so that pages end among them.
      const time = times[at % times.length];
      return { job, period: `p${at}`, runId: `r${at}`, startedAt: time, lastSeenAt: time, ...OUTCOMES[at % 5] };
    });
    await server.ok("POST", "/records", { body });
  }
  for (const [job, period] of [
    ["dense", "p2"],
    ["dense", "p7"],
    ["sparse", "p2"],
  ])
    await periodOf(server, job!, period!).post("/closures", { as: "by_hand" });
  await server.ok("POST", "/jobs/gone/archive", { body: { reason: "Retired." } });
  const rows = await besideServer(server, () => read().period.findMany({ include: { job: true } }));
  stored = rows.map(({ job, name, state, rank, since, sortAt }) => ({
    job: job.name,
    period: name,
    state,
    order: [rank, (rank === quietRank("ok") ? sortAt : since).getTime()],
  }));
});

const nameOf = ({ job, period }: Pick<Row, "job" | "period">) => `${job}/${period}`;

async function listAll(query: Record<string, string>, limit: number): Promise<string[]> {
  const names: string[] = [];
  for (let cursor = ""; cursor !== null;) {
    const page = await server.ok("GET", "/periods", { query: { ...query, limit: String(limit), cursor } });
    if (page.nextCursor) expect(page.items).toHaveLength(limit);
    names.push(...page.items.map(nameOf));
    cursor = page.nextCursor;
  }
  return names;
}

test.for<Record<string, string>>([
  {},
  { job: "dense" },
  { job: "gone" },
  { tag: "RED" },
  { tag: "red", job: "sparse" },
])("the pages of %j hold each period once, worst first and then oldest first", async (filter) => {
  const inView = stored.filter(
    ({ job }) => (filter.job ? job === filter.job : job !== "gone") && (!filter.tag || TAGGED.includes(job)),
  );
  expect(inView.length).toBeGreaterThan(1);
  for (const state of [undefined, ...STATES]) {
    const wanted = inView.filter((row) => !state || row.state === state);
    const query = { ...filter, ...(state && { state }) };
    const names = await listAll(query, 1000);
    expect(names.toSorted()).toEqual(wanted.map(nameOf).sort());
    expect(names.map((name) => wanted.find((row) => nameOf(row) === name)?.order)).toEqual(
      wanted.map(({ order }) => order).sort((a, b) => a[0] - b[0] || a[1] - b[1]),
    );
    expect(await listAll(query, 13)).toEqual(names);
  }
});

test("a job that does not exist has no periods", async () => {
  expect(await listAll({ job: "nobody" }, 10)).toEqual([]);
});

test("a search of a long audit log finds every entry, newest first, across its parts and pages", async () => {
  const entries = Array.from({ length: 11_000 }, (_, at) => ({
    actor: SYSTEM,
    action: "notepad.confirmed" as const,
    at: new Date(),
    detail: { at, word: at >= 10_990 || at % 1000 === 0 ? "needle" : "hay" },
  }));
  await besideServer(server, () => write((tx) => audit(tx, ...entries)));
  const found: number[] = [];
  for (let cursor = ""; cursor !== null;) {
    const page = await server.ok("GET", "/audit", { query: { q: "needle", limit: "8", cursor } });
    found.push(...page.items.map(({ detail }: (typeof entries)[number]) => detail.at));
    cursor = page.nextCursor;
  }
  expect(found).toEqual(entries.flatMap(({ detail }) => (detail.word === "needle" ? detail.at : [])).reverse());
});
