import { setTimeout } from "node:timers/promises";
import { testClock } from "../support/clock";
import type { Call } from "../support/example-on-call";
import { startServer } from "../support/server";
import type { ServerControl } from "./batch-folder";

export const SILENCE_SECONDS = 600;
/** From letting a run go until the server's death, so that requests are under way. */
const HEAD_START_MS = 30;
/** Where lanes wait for different things, the first of these goes first. */
const TURNS = ["restart", "kill", "silence"] as const;

type Turn = (typeof TURNS)[number];
export type BatchSite = Awaited<ReturnType<typeof openBatchSite>>;

/**
 * One server for several batches at a time, each in a lane. It is killed, started and has its clock set only while every
 * lane waits for one of those. So lanes share a death, and none meets one that its plan does not have.
 */
export async function openBatchSite(port: number) {
  const clock = testClock();
  const server = await startServer({ clock, env: { PORT: String(port) } });
  const { token } = await server.person("responder");
  const call: Call = (method, to, options) => server.api(method, to, { ...options, token });
  let waiting: { turn: Turn; justBefore?(): void; go(done: Promise<void>): void }[] = [];
  let [lanes, deaths] = [0, 0];

  const acts: Record<Turn, () => Promise<void>> = {
    restart: () => server.restart(),
    async kill() {
      await setTimeout(HEAD_START_MS);
      await server.kill("SIGKILL");
      if (await server.api("GET", "/me").catch(() => null)) throw new Error("The server outlived its kill.");
      deaths += 1;
    },
    silence: () => clock.skip(SILENCE_SECONDS + 1),
  };

  function takeTurn(): void {
    const turn = TURNS.find((each) => waiting.some((lane) => lane.turn === each));
    if (!turn || waiting.length < lanes) return;
    const served = waiting.filter((lane) => lane.turn === turn);
    waiting = waiting.filter((lane) => lane.turn !== turn);
    for (const { justBefore } of served) justBefore?.();
    const done = acts[turn]();
    for (const { go } of served) go(done);
  }

  const waitFor = (turn: Turn, justBefore?: () => void) =>
    new Promise<void>((go) => {
      waiting.push({ turn, justBefore, go });
      takeTurn();
    });

  return {
    server,
    call,
    hostEnv: { RESUMEGATE_URL: server.url, RESUMEGATE_TOKEN: await server.jobToken() },
    control: { kill: (justBefore) => waitFor("kill", justBefore), restart: () => waitFor("restart") } as ServerControl,
    /** Sets the clock on until a killed run has fallen silent. */
    passSilence: () => waitFor("silence"),
    serverDeaths: () => deaths,
    async inLanes(count: number, work: () => Promise<void>) {
      lanes = count;
      const lane = () =>
        work().finally(() => {
          lanes -= 1;
          takeTurn();
        });
      const ends = await Promise.allSettled(Array.from({ length: count }, lane));
      for (const end of ends) if (end.status === "rejected") throw end.reason;
    },
  };
}
