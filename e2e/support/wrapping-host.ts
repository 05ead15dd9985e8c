import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import type { ServerApi } from "./api";
import { SHIFTED_CLOCK } from "./clock";
import { onCall } from "./example-on-call";
import { BIN } from "./server";
import { shellHost } from "./shell-host";

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

/** Waits for the file `go`, and gives up if the test's folder has gone. */
export const UNTIL_GO = "until [ -e go ] || [ ! -e resumegate ]; do sleep 0.05; done";

interface Start {
  flags?: string[];
  env?: Record<string, string>;
  /** What the host's clock shows. */
  at?: number;
}

/** A host with a home of its own, on which one job is a wrapped shell line. */
export async function wrappingHost(server: ServerApi, job = `job-${randomUUID()}`) {
  const shell = shellHost();
  const address = { RESUMEGATE_URL: server.url, RESUMEGATE_TOKEN: await server.jobToken([job]) };
  const cli = (args: string[], env = {}) => shell.run([shell.resumegate, ...args], { ...address, ...env });
  return {
    ...shell,
    job,
    address,
    cli,
    start([...command]: string[] | [string], { flags = [], env, at }: Start = {}) {
      const clock = at === undefined ? [] : ["--require", SHIFTED_CLOCK];
      const words = command.length === 1 ? ["sh", "-c", ...command] : command;
      return shell.run([process.execPath, ...clock, BIN, "run", "--job", job, ...flags, "--", ...words], {
        ...address,
        ...(at !== undefined && { TEST_CLOCK: String(at) }),
        ...env,
      });
    },
    lines(file: string) {
      const place = path.join(shell.home, file);
      return existsSync(place) ? readFileSync(place, "utf8").split("\n").filter(Boolean) : [];
    },
    person: (period: string) => onCall(server.api, job, period),
    /** Each period's `state/reason`, by its name. */
    async verdicts(): Promise<Record<string, string>> {
      const { items } = await server.ok("GET", "/periods", { query: { job, limit: 1000 } });
      return Object.fromEntries(items.map(({ period, state, reason }: any) => [period, `${state}/${reason}`]));
    },
  };
}
