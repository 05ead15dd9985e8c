import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { folderName } from "@/lib/runner/config/names";
import { proxyTo } from "../support/meddling-proxy";
import type { Meddler } from "../support/proxy";
import { useSharedServer } from "../support/shared-server";
import { copyRun, jobFolderIn, numbered } from "../support/state-folder";
import { wrappingHost } from "../support/wrapping-host";

const server = useSharedServer();

/** A host that has made this many runs with the server out of reach. */
async function afterOutage(runs: number, line = ":") {
  const host = await wrappingHost(server);
  await host.start([line], { flags: ["--period", "seed"], env: { RESUMEGATE_TOKEN: "" } });
  const folder = jobFolderIn(path.join(host.home, ".local/state/resumegate"), host.job);
  copyRun(folder, "seed", numbered(runs - 1));
  const asked: { route: string; body: any }[] = [];
  return {
    ...host,
    folder,
    asked,
    count: (route: string) => asked.filter((each) => each.route === route).length,
    waiting: () => readdirSync(path.join(folder, "outbox")).length,
    async flush(meddle: Meddler = (_, forward) => forward()) {
      const proxy = await proxyTo(server.url, (route, forward, body) => {
        asked.push({ route: route.replace("/api/v1", ""), body: body && JSON.parse(body) });
        return meddle(route, forward, body);
      });
      return host.cli(["flush"], { ...proxy, RESUMEGATE_RETRY_SECONDS: "0" });
    },
    async done() {
      return Object.values(await host.verdicts()).filter((verdict) => verdict.startsWith("ok/")).length;
    },
  };
}

test("600 runs go in three requests, oldest first", async () => {
  const host = await afterOutage(600);
  expect(await host.flush()).toMatchObject({ code: 0 });
  const sent = host.asked.filter(({ route }) => route === "/records").flatMap(({ body }) => body);
  expect(sent.map(({ period, status }) => `${period} ${status}`)).toEqual(
    [...numbered(599), "seed"].flatMap((period) => [`${period} running`, `${period} succeeded`]),
  );
  expect([host.count("/records"), host.waiting(), await host.done()]).toEqual([3, 0, 600]);
});

test("one record that is rejected costs few requests, and stays on the host", async () => {
  const host = await afterOutage(200);
  const journals = path.join(host.folder, folderName("batch 7"), "journal");
  const file = path.join(journals, readdirSync(journals)[0]!);
  writeFileSync(file, readFileSync(file, "utf8").replace('"exitCode":0', '"exitCode":"none"'));
  expect(await host.flush()).toMatchObject({ code: 1, stderr: expect.stringContaining(file) });
  expect(host.count("/records")).toBeLessThan(22);
  expect([host.waiting(), await host.done()]).toEqual([0, 200]);

  expect(await host.flush()).toMatchObject({ code: 0, stderr: expect.stringContaining("Removed the folders") });
  expect(readFileSync(file, "utf8")).toContain('"exitCode":"none"');
});

test("batches get through a proxy with a small limit on size", async () => {
  const host = await afterOutage(200);
  const small: Meddler = async (_, forward, body) =>
    body.length > 20_000 ? new Response("", { status: 413 }) : forward();
  expect(await host.flush(small)).toMatchObject({ code: 0 });
  expect(host.count("/records")).toBeLessThan(20);
  expect(await host.done()).toBe(200);
});

test("runs on which the server fails hold up no other, and a server that fails on all is soon left alone", async () => {
  const host = await afterOutage(100);
  const failOn =
    (pattern: RegExp): Meddler =>
    async (route, forward, body) =>
      route.endsWith("/records") && pattern.test(body) ? new Response("", { status: 500 }) : forward();
  expect(await host.flush(failOn(/./))).toMatchObject({ code: 1 });
  expect([host.count("/records"), host.waiting()]).toEqual([4, 100]);

  expect(await host.flush(failOn(/"batch (1|20|40|60)"/))).toMatchObject({ code: 1 });
  expect([host.waiting(), await host.done()]).toEqual([4, 96]);
});

test.each([
  ["share requests", false, { shared: 2, single: 0 }],
  ["go one by one where such a request is refused", true, { shared: 2, single: 240 }],
])("the items of many runs %s, and come before their records", async (_, isRefused, requests) => {
  const host = await afterOutage(120, "printf 'a\\nb\\n' | ./resumegate each -- true {}");
  const meddle: Meddler = async (route, forward) =>
    isRefused && route.endsWith("/backlog") ? new Response("", { status: 413 }) : forward();
  expect(await host.flush(meddle)).toMatchObject({ code: 0 });
  expect({ shared: host.count("/items/backlog"), single: host.count("/items/changes") }).toEqual(requests);
  const routes = host.asked.map(({ route }) => route);
  expect(routes.findLastIndex((route) => route.startsWith("/items"))).toBeLessThan(routes.indexOf("/records"));
  expect(await host.done()).toBe(120);
  const { items } = await server.ok("GET", "/items", { query: { job: host.job, period: "batch 110" } });
  expect(items.map(({ id, state }: any) => `${id} ${state}`)).toEqual(["a done", "b done"]);
  // Two files for each of the ten latest periods.
  expect(readdirSync(path.join(host.folder, "items"))).toHaveLength(20);
});
