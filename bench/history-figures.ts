import { randomUUID } from "node:crypto";
import { MINUTE, SIZES, fillHealthy, fillStops, runJob, withInstalls, type Install } from "./history-install";
import { median } from "./load";
import { timeVisit } from "./pages";
import { memoryDuring } from "./processes";
import { ENDINGS } from "./runner-start";
import type { Settings } from "./settings";
import { ms, row, verdict, whole } from "./sheet";

const ROUNDS = 5;
const CALLS = 20;

export const HISTORY_METHOD = `Two servers, one with ten times the other's history. Missed periods come from a real outage; the others are copies of real rows,
made in SQL. A start is the runner's request for a lease and the record that ends the run. Each figure is the CPU time of the
server and of its sessions in PostgreSQL for one call, with the time to its answer in brackets: the median of ${ROUNDS} rounds of ${CALLS},
in turns after a warm-up. PostgreSQL's own background processes are left out. There it makes databases beside the one that is named.`;

type Call = (install: Install, count: number) => Promise<unknown>;

async function compare(installs: Install[], name: string, call: Call, warmUps = 1): Promise<void> {
  const sides = installs.map((install) => ({ install, cpu: [] as number[], wall: [] as number[] }));
  for (let round = 0; round < warmUps + ROUNDS; round += 1) {
    for (const { install, cpu, wall } of round % 2 === 0 ? sides : sides.toReversed()) {
      const spent = await install.cpu.during(async () => {
        const began = performance.now();
        for (let count = 0; count < CALLS; count += 1) await call(install, round * CALLS + count);
        wall.push((performance.now() - began) / CALLS);
      });
      cpu.push(spent / CALLS);
    }
  }
  const [small, large] = sides.map(({ cpu, wall }) => {
    const time = median(cpu.slice(warmUps));
    return { time, text: `${ms(time)} (${ms(median(wall.slice(warmUps)))})` };
  });
  if (!small || !large) return;
  const ratio = large.time / small.time;
  row(name, small.text, large.text, verdict(`at most 1.5 times (${ratio.toFixed(2)})`, ratio <= 1.5));
}

function heading(installs: Install[], what: string, size: number): void {
  const [small = "", large] = installs.map(({ scale }) => whole(size * scale));
  row(what, small, large, "goal");
}

const visiting =
  (path: string, shows: string): Call =>
  ({ url, cookie }) =>
    timeVisit({ url: url + path, cookie, shows });

const starting =
  (job: string, ending: object | null): Call =>
  (install) =>
    runJob(install, job, ending);

/** Each is for another of the missed times, all over the outage, and names no period. */
function reportingLate(job: string, ending: object): Call {
  const now = Date.now();
  return (install, count) => {
    const back = 10 + Math.floor(((count * 0.618) % 1) * (SIZES.missed * install.scale - 10));
    const startedAt = new Date((Math.floor(now / MINUTE) - back) * MINUTE).toISOString();
    return install.post("/records", { job, runId: randomUUID(), startedAt, lastSeenAt: startedAt, ...ending });
  };
}

const FIRST_WARM_UPS = 5;

async function compareHealthy(installs: Install[]): Promise<void> {
  heading(installs, "healthy periods of one job", SIZES.healthy);
  await compare(installs, "a start", starting("healthy", ENDINGS.success), FIRST_WARM_UPS);
  await compare(installs, "GET /periods?job=", visiting("/api/v1/periods?job=healthy", "healthy"));
  await compare(installs, "the page /jobs", visiting("/jobs", "healthy"));
  await compare(installs, "GET /jobs", visiting("/api/v1/jobs", "healthy"));
  await compare(installs, "the job's page", visiting("/jobs/healthy", "healthy"));
}

/** How long another job's starts and records wait while one success closes all of a job's stops. */
async function measureCovering(install: Install): Promise<void> {
  const isOpen = async (): Promise<boolean> =>
    (await (await install.call("GET", "/periods?job=failing&state=stopped_at_input&limit=1")).text()).includes(
      "failing",
    );
  const began = performance.now();
  const covering = runJob(install, "failing", ENDINGS.success);
  let worst = 0;
  do {
    const sentAt = performance.now();
    await install.post("/records", { job: "bystander", runId: randomUUID(), ...ENDINGS.success });
    worst = Math.max(worst, performance.now() - sentAt);
  } while (await isOpen());
  await covering;
  row("a success covers them all: until the last is closed", "", ms(performance.now() - began));
  row("  the slowest record of another job meanwhile", "", ms(worst), verdict("at most 100 ms", worst <= 100));
}

async function compareStops(installs: Install[]): Promise<void> {
  heading(installs, "open stops of one job", SIZES.stops);
  await compare(installs, "a start, after writes in doubt", starting("doubted", ENDINGS.success), FIRST_WARM_UPS);
  await compare(installs, "  that fails in the same way", starting("doubted", ENDINGS.inDoubt));
  await compare(installs, "  that is refused, because of a notepad", starting("held", null));
  await compare(installs, "a start, with a notepad and catchUp: latest", starting("unsent", ENDINGS.success));
  await compare(installs, "a harmless failure, with catchUp and alertAfter", starting("failing", ENDINGS.harmless));
  await compare(installs, "a start, and one of a job that needs it", async (install) => {
    await runJob(install, "upstream", ENDINGS.success);
    await runJob(install, "downstream", ENDINGS.success);
  });
  await compare(installs, "GET /periods?job=", visiting("/api/v1/periods?job=doubted", "doubted"));
  await compare(installs, "the page /jobs", visiting("/jobs", "doubted"));
  if (installs[1]) await measureCovering(installs[1]);

  heading(installs, "missed periods of one job", SIZES.missed);
  await compare(installs, "a start", (install) => runJob(install, "missed", ENDINGS.success, randomUUID()));
  await compare(installs, "a late record", reportingLate("missed", ENDINGS.success));
  await compare(installs, "  of a failure, with catchUp: latest", reportingLate("missed-poller", ENDINGS.harmless));
}

async function withMemory(
  small: Install,
  large: Install,
  measure: (installs: Install[]) => Promise<void>,
): Promise<void> {
  if (!large.cpu.seesDatabase)
    console.log("PostgreSQL's processes cannot be seen from here, so their CPU time is left out.");
  const idle = await large.megabytes();
  const peak = Math.max(idle, ...(await memoryDuring(large, measure([small, large]))));
  row("memory when idle", "", `${whole(idle)} MB`, verdict("under 300 MB", idle < 300));
  row("memory at its peak", "", `${whole(peak)} MB`, verdict("under 500 MB", peak < 500));
}

export async function measureHistory(settings: Settings): Promise<void> {
  await withInstalls(settings, fillHealthy, (small, large) => withMemory(small, large, compareHealthy));
  console.log();
  await withInstalls(settings, fillStops, (small, large) => withMemory(small, large, compareStops));
}
