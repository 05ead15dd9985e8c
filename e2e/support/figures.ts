import { expect } from "vitest";
import { weekOf } from "@/lib/features/figures/weeks";
import { read } from "@/lib/platform/database/database";
import { besideServer } from "./retention";
import type { TestServer } from "./server";

/** Waits until each week that had ended by `now` has its tally, so that what is read next comes from the tallies. */
export function untilAddedUp(server: TestServer, now = Date.now()): Promise<void> {
  const left = () => read().figureWeek.count({ where: { tally: null, week: { lt: weekOf(now) } } });
  return besideServer(server, () => expect.poll(left, { timeout: 60_000 }).toBe(0));
}

/** Our counters and histograms, by name and labels. */
export async function scrapeCounters({ url, adminToken }: TestServer): Promise<Record<string, number>> {
  const text = await (await fetch(`${url}/api/metrics`, { headers: { authorization: `Bearer ${adminToken}` } })).text();
  const samples = text.matchAll(/^resumegate_(\w+_(?:total|bucket|sum|count)(?:\{.*\})?) (\S+)$/gm);
  return Object.fromEntries([...samples].map(([, name, value]) => [name, Number(value)]));
}
