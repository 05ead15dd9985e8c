import { createHash } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { until } from "../crash/until";
import { startServer } from "../support/server";
import { type Acknowledged, JOBS, lostOf, resumeStop, sendRecords } from "./load";

const SENDERS = [sendRecords, sendRecords, resumeStop, resumeStop, resumeStop, resumeStop];
const LONGEST_WAIT_MS = 150;

function seeded(seed: string) {
  let drawn = 0;
  return (below: number) => createHash("sha256").update(`${seed}/${drawn++}`).digest().readUInt32BE() % below;
}

/** Each kill falls a seeded time after that life's first order, with records, answers and orders in flight. */
export async function killTest({ kills, seed, onKill }: KillOptions) {
  const server = await startServer();
  const periods: Acknowledged[] = [];
  const [waits, pick] = [seeded(`${seed} waits`), seeded(seed)];
  const faults: string[] = [];
  let cutOff = 0;

  function begin() {
    const period = { key: { job: JOBS[pick(JOBS.length)]!, period: `p${periods.length}` }, runIds: [], answers: [] };
    periods.push(period);
    return period;
  }

  try {
    for (const job of JOBS)
      await server.ok("PUT", `/jobs/${job}`, { body: { resume: { via: "agent" }, overlap: "allow" } });
    for (let kill = 1; kill <= kills; kill += 1) {
      const first = periods.length;
      let killed = false;
      const load = SENDERS.map(async (send) => {
        try {
          while (!killed) await send({ server, begin, pick });
        } catch (error) {
          // Only a broken connection is the kill's doing.
          if (killed && /^(ECONNRESET|ECONNREFUSED|EPIPE)$/.test((error as NodeJS.ErrnoException).code ?? ""))
            cutOff += 1;
          else faults.push(String(error));
        }
      });
      await until("an order", () => faults.length > 0 || periods.slice(first).some(({ orderId }) => orderId), 5);
      await setTimeout(waits(LONGEST_WAIT_MS));
      killed = true;
      await server.kill("SIGKILL");
      await Promise.all(load);
      await server.restart();
      onKill?.(kill);
    }

    // At the end, so that a later kill which harmed earlier data shows too.
    const lost: string[] = [];
    for (let at = 0; at < periods.length; at += 8)
      lost.push(...(await Promise.all(periods.slice(at, at + 8).map((period) => lostOf(server, period)))).flat());
    const acknowledged = {
      records: periods.flatMap(({ runIds }) => runIds).length,
      answers: periods.flatMap(({ answers }) => answers).length,
      orders: periods.filter(({ orderId }) => orderId).length,
    };
    return { acknowledged, cutOff, lost, faults };
  } finally {
    await server.stop();
  }
}

interface KillOptions {
  kills: number;
  seed: string;
  onKill?: (kill: number) => void;
}
