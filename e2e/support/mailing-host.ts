import path from "node:path";
import type { ServerApi } from "./api";
import { wrappingHost } from "./wrapping-host";

export const OFFLINE = { RESUMEGATE_URL: "http://127.0.0.1:1", RESUMEGATE_RETRY_SECONDS: "0" };
export const ids = (count: number) => Array.from({ length: count }, (_, at) => `c${at + 1}@example.com`);

/** `send` notes its ID in `sent`. A file named like `before-c3@example.com` or `after-…` is run at that moment, once. */
export async function mailingHost(server: ServerApi, list = ids(40)) {
  const host = await wrappingHost(server);
  const hook = (when: string) => `[ ! -e "${when}-$1" ] || { mv "${when}-$1" hook$$; . ./hook$$; }`;
  host.write("send", `#!/bin/sh\n${hook("before")}\nprintf '%s\\n' "$1" >> sent\n${hook("after")}\n`);
  host.write("list", list.join("\n"));
  const state = { RESUMEGATE_STATE_DIR: path.join(host.home, "state") };
  const person = host.person("May");
  return {
    ...host,
    person,
    env: { ...host.address, ...state },
    stateDirectory: state.RESUMEGATE_STATE_DIR,
    at: (when: "before" | "after", number: number, code: string) => host.write(`${when}-c${number}@example.com`, code),
    start: (line = "./resumegate each -- ./send {} < list", env = {}, flags: string[] = []) =>
      host.start([`echo $PPID > runner; ${line}`], { flags: ["--period", "May", ...flags], env: { ...state, ...env } }),
    cli: (...args: string[]) => host.cli(args, state),
    resume: async (answers = {}) => host.cli(["resume", await person.resume(answers)], state),
    counts: async () => (await person.decision()).items[0],
    asked: async () => (await person.decision()).checklist.map(({ item }: any) => item),
    /** As the next start on its host would report it. */
    async endDeadRun() {
      const { runId } = (await person.decision()).runs.at(-1);
      await server.ok("POST", "/records", { body: { job: host.job, period: "May", runId, status: "unknown" } });
    },
  };
}

export const KILL_ALL = 'kill -9 "$(cat runner)" 0';
