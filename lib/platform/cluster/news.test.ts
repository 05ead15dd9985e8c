import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { addChange, noNews, payloadsOf, readPayload } from "./news";

const FROM = `resumegate ${randomUUID()}`;
const heard = (payloads: string[]) => payloads.flatMap((payload) => readPayload(payload)!.changes);

test("long names are spread over payloads that PostgreSQL takes, and each arrives once", () => {
  const names = Array.from({ length: 2000 }, (_, n) => `${'集"\\😀'.repeat(n % 50)}${n}`);
  const news = noNews();
  for (const name of [...names, ...names]) addChange(news, ["job", name]);
  addChange(news, ["work"]);

  const payloads = payloadsOf(FROM, news);
  expect(Math.max(...payloads.map((payload) => Buffer.byteLength(payload)))).toBeLessThan(8000);
  expect(heard(payloads)).toEqual([...names.map((name) => ["job", name]), ["work"]]);
});

test("too many jobs become one word", () => {
  const news = noNews();
  for (let n = 0; n < 10_000; n++) addChange(news, ["job", `job ${n}`]);
  expect(news.jobs.size).toBe(2000);
  expect(heard(payloadsOf(FROM, news))).toEqual([["anything"]]);
});

test("a kind from a later release means anything, and a stranger's payload nothing", () => {
  expect(heard([JSON.stringify({ from: FROM, kinds: ["later"], jobs: [] })])).toEqual([["anything"]]);
  for (const payload of ["", "null", JSON.stringify({ from: "psql", kinds: [], jobs: [] })])
    expect(readPayload(payload)).toBeNull();
});
