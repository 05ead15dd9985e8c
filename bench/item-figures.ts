import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { makeJobToken, startServer, type Admin } from "./install";
import { median } from "./load";
import type { Settings } from "./settings";
import { ms, row, verdict, whole } from "./sheet";

export const ITEMS_METHOD =
  "A wrapped job goes through a list of e-mail addresses and does nothing with them, against a real server on this " +
  "machine. A time is that of the whole job, with the start of its runner. Each size has a new server.";

const BIN = resolve("bin/resumegate.js");
const PEAK_MEMORY = "grep VmHWM /proc/$PPID/status >&2";

const JOBS = {
  each: `"${process.execPath}" "${BIN}" each -- /bin/true {} < list`,
  Node: `"${process.execPath}" job.mjs`,
  Python: `PYTHONPATH="${resolve("dist")}" python3 -B job.py`,
};

const FILES = {
  "job.mjs": `import { readFileSync } from "node:fs";
    import { each } from ${JSON.stringify(resolve("dist/client.js"))};
    for await (const id of each(readFileSync("list", "utf8").trim().split("\\n")));`,
  "job.py": `import resumegate\nfor customer in resumegate.each(open("list").read().split()): pass`,
};

interface Place {
  folder: string;
  server: Admin;
  env: Record<string, string>;
}

async function timed(
  { folder, env }: Place,
  [program = "", ...args]: string[],
): Promise<{ time: number; errors: string }> {
  const began = performance.now();
  const child = spawn(program, args, {
    cwd: folder,
    env: env as NodeJS.ProcessEnv,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const [errors, [code]] = await Promise.all([text(child.stderr), once(child, "close")]);
  if (code !== 0) throw new Error(`${args.join(" ")} exited with ${code}: ${errors}`);
  return { time: performance.now() - began, errors };
}

async function runJob(
  place: Place,
  name: keyof typeof JOBS,
  period: string,
  count: number,
): Promise<{ time: number; megabytes: number }> {
  const command = ["sh", "-c", `${JOBS[name]} && ${PEAK_MEMORY}`];
  const { time, errors } = await timed(place, [
    process.execPath,
    BIN,
    "run",
    "--job",
    name,
    "--period",
    period,
    "--",
    ...command,
  ]);
  const reply = await place.server.call("GET", `/decision?${new URLSearchParams({ job: name, period })}`);
  const { state, items } = (await reply.json()) as { state: string; items: { done: number }[] };
  if (state !== "ok" || items[0]?.done !== count)
    throw new Error(`${name} ended ${state}, with ${JSON.stringify(items)}.`);
  return { time, megabytes: Number(/(\d+) kB/.exec(errors)?.[1]) / 1024 };
}

function bytesIn(folder: string): number {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.reduce((sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size, 0);
}

/** `stored` is what the database has grown to once its server has stopped, and `journal` what the host keeps. */
async function withList<Result>(
  folder: string,
  count: number,
  work: (place: Place) => Promise<Result>,
): Promise<{ result: Result; stored: number; journal: number }> {
  const server = await startServer(join(folder, "data"), process.env.BENCH_DATABASE_URL);
  let result: Result;
  try {
    for (const [name, content] of Object.entries(FILES)) writeFileSync(join(folder, name), content);
    writeFileSync(
      join(folder, "list"),
      Array.from({ length: count }, (_, at) => `customer-${at}@example.com\n`).join(""),
    );
    const address = { RESUMEGATE_URL: server.url, RESUMEGATE_TOKEN: await makeJobToken(server) };
    const env = { PATH: "/usr/bin:/bin", RESUMEGATE_STATE_DIR: join(folder, "state"), ...address };
    result = await work({ folder, server, env });
  } finally {
    await server.stop();
  }
  return { result, stored: bytesIn(join(folder, "data")), journal: bytesIn(join(folder, "state")) };
}

async function measureCost(folder: string, count: number, turns: number): Promise<void> {
  const times: Record<string, number[]> = { xargs: [], each: [], Node: [], Python: [] };
  await withList(folder, count, async (place) => {
    // In turns, so that a change in the machine's load falls on all.
    for (let turn = 0; turn < turns; turn += 1) {
      times.xargs?.push((await timed(place, ["sh", "-c", "xargs -n 1 /bin/true < list"])).time);
      for (const name of ["each", "Node", "Python"] as const)
        times[name]?.push((await runJob(place, name, `turn ${turn}`, count)).time);
    }
  });
  const perItem = (name: string): number => median(times[name] ?? []) / count;
  const title = (what: string): string => `${what}, for each of ${whole(count)} items, median of ${turns}`;
  const fine = (name: string): string => `${perItem(name).toFixed(2)} ms`;
  for (const name of ["Node", "Python"])
    row(title(`the ${name} iterator`), fine(name), "", verdict("2 ms", perItem(name) <= 2));
  const ratio = perItem("each") / perItem("xargs");
  row(
    title("resumegate each"),
    `${fine("each")}, ${ratio.toFixed(2)} times`,
    `xargs: ${fine("xargs")}`,
    verdict("twice", ratio <= 2),
  );
}

async function measureReading({ server }: Place, job: string, period: string): Promise<void> {
  const reads = {
    "the decision": "/decision?",
    "a page of items": "/items?",
    "a search that finds none": "/items?q=nobody&",
    "the export": "/items/export?",
  };
  for (const [title, path] of Object.entries(reads)) {
    const times: number[] = [];
    for (let turn = 0; turn < 3; turn += 1) {
      const began = performance.now();
      await (await server.call("GET", `${path}${new URLSearchParams({ job, period })}`)).text();
      times.push(performance.now() - began);
    }
    row(`${title} of the larger list, median of 3`, ms(median(times)));
  }
}

export async function measureItems({ scratch, short }: Settings): Promise<void> {
  const [small, large] = short ? [200, 2000] : [10_000, 100_000];
  await measureCost(resolve(scratch, "items-cost"), small, short ? 1 : 3);

  for (const name of ["Node", "each"] as const) {
    const measure = (count: number): ReturnType<typeof withList<Awaited<ReturnType<typeof runJob>>>> =>
      withList(resolve(scratch, `items-${name}-${count}`), count, async (place) => {
        const figures = await runJob(place, name, `of ${count}`, count);
        if (count === large && name === "Node") await measureReading(place, name, `of ${count}`);
        return figures;
      });
    const [few, many] = [await measure(small), await measure(large)];
    const grown = (what: string, from: number, to: number, unit: string): void =>
      row(
        `${name}: ${what}, ${whole(small)} and ${whole(large)} items`,
        `${from.toFixed(1)} and ${to.toFixed(1)} ${unit}`,
        `${(to / from).toFixed(1)} times`,
        verdict("12 times", to / from <= 12),
      );
    grown("time", few.result.time / 1000, many.result.time / 1000, "s");
    if (!process.env.BENCH_DATABASE_URL) grown("database", few.stored / 2 ** 20, many.stored / 2 ** 20, "MB");
    grown("journal", few.journal / 2 ** 20, many.journal / 2 ** 20, "MB");
    row(
      `${name}: the runner's peak memory`,
      `${whole(few.result.megabytes)} and ${whole(many.result.megabytes)} MB`,
      "",
      verdict("150 MB", many.result.megabytes < 150),
    );
  }
}
