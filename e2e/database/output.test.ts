import { expect, test } from "vitest";
import { read } from "@/lib/platform/database/database";
import { besideServer, sweepUpTo } from "../support/retention";
import { newStop, timedOut, useServer } from "../support/stops";

const server = useServer();

async function stopWithAgents() {
  const stop = await newStop(server);
  const request = async (agent = "one") =>
    (await server.ok("POST", "/orders/wait", { body: { agent, jobs: [stop.key.job], probes: true, waitSeconds: 0 } }))
      .probes[0];
  return {
    ...stop,
    request,
    ask: (output?: boolean) => server.ok("POST", "/probe-requests", { body: { ...stop.key, output } }),
    output: () => server.ok("GET", "/output", { query: stop.key }),
    async reply(text: string | null, agent = "one") {
      const { version, round } = await request(agent);
      const output = { runId: "a", text };
      await server.ok("POST", "/probes", { body: { ...stop.key, version, round, agent, findings: [], output } });
    },
  };
}

test("output is neither asked for nor stored until a person wants it", async () => {
  const stop = await stopWithAgents();
  expect((await stop.request()).outputOf).toBeUndefined();
  await stop.reply("unasked");
  await stop.ask();
  expect((await stop.request()).outputOf).toBeUndefined();
  await stop.ask(true);
  expect(await stop.output()).toMatchObject({ status: "waiting", text: null });
});

test("a request outlasts Check again, and is not passed on to a later run", async () => {
  const stop = await stopWithAgents();
  await stop.ask(true);
  await stop.ask();
  expect((await stop.request()).outputOf).toBe("a");
  await stop.reply("the first run's");
  await stop.record({ ...timedOut(), runId: "b" });
  expect([(await stop.request()).outputOf, (await stop.request("two")).outputOf]).toEqual([undefined, undefined]);
  expect(await stop.output()).toMatchObject({ status: "not_asked", runId: "b", text: null });
});

test("the host that has the output wins, and a secret is masked though colour codes split it", async () => {
  const stop = await stopWithAgents();
  await stop.ask(true);
  await stop.reply(`${"x ".repeat(100_000)}\npass\u001b[1mword=\u001b[0mhunter2\u0000\n`);
  await stop.reply(null, "two");
  const { status, agent, text } = await stop.output();
  expect([status, agent, text.split("\n").at(-1)]).toEqual(["fetched", "one", "password=[masked]"]);
  expect(text.length).toBeLessThanOrEqual(65_536);
  expect(JSON.stringify(await stop.decision())).not.toContain("[masked]");
  expect(await stop.history()).toContain("probe.output_requested");
});

test("retention removes it with the records", async () => {
  const stop = await stopWithAgents();
  await stop.ask(true);
  await stop.reply("private words");
  await stop.post("/closures", { as: "by_hand" });
  const left = await besideServer(server, async () => {
    await sweepUpTo(Date.now() + 1);
    return read().probe.count({ where: { output: { contains: "private words" } } });
  });
  expect([left, (await stop.output()).status]).toEqual([0, "not_asked"]);
});
