import { median } from "./load";

export interface Visit {
  url: string;
  cookie: string;
  /** So that an error page is never timed in its place. */
  shows: string;
}

export const PAGE_LOADS = 21;

export async function timeVisit({ url, cookie, shows }: Visit): Promise<number> {
  const began = performance.now();
  const reply = await fetch(url, { headers: { cookie, "accept-encoding": "identity" }, redirect: "error" });
  const bytes = Buffer.from(await reply.arrayBuffer());
  const time = performance.now() - began;
  if (!reply.ok || !bytes.includes(shows)) throw new Error(`${url} answered ${reply.status}, without "${shows}".`);
  return time;
}

/** Each one's median time to the last byte. In turns, so that a change in the machine's load falls on all. */
export async function timePages(visits: Visit[], short: boolean): Promise<number[]> {
  const loads = short ? 3 : PAGE_LOADS;
  const times = visits.map((): number[] => []);
  for (let turn = 0; turn < 2 * loads; turn += 1)
    for (const [side, visit] of visits.entries()) times[side]?.push(await timeVisit(visit));
  // The first half only warms up.
  return times.map((all) => median(all.slice(loads)));
}
