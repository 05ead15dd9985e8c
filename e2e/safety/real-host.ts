import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, copyFileSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import path from "node:path";
import { stringify } from "yaml";
import type { JobPlan } from "@/lib/rules/decision/testing/histories/history";
import { SCHEDULE } from "@/lib/rules/decision/testing/histories/play-days";
import { SHIFTED_CLOCK } from "../support/clock";
import { BIN } from "../support/server";

export interface Launch {
  args: string[];
  /** See shifted-clock.cjs. */
  clock: string | number;
  env: Record<string, string>;
  /** The name of the file in its folder to which it prints. */
  log: string;
}

export type RealHost = ReturnType<typeof makeHost>;
export type Runner = ReturnType<RealHost["launch"]>;

/** A folder that is a user's home on one host, with the jobs' command and their resumegate.yaml. */
export function makeHost(folder: string, plans: JobPlan[], destinationPort: number, token: string) {
  mkdirSync(folder);
  const write = (name: string, text: string) => writeFileSync(path.join(folder, name), text, { mode: 0o755 });
  const stateDirectory = path.join(folder, "state");
  const staged = plans
    .filter(({ shape }) => shape === "staged")
    .map(({ name, stages, via }) => [
      name,
      {
        schedule: SCHEDULE,
        period: { unit: "day", offset: 0 },
        resume: { via },
        stages: stages.map((stage) => ({ ...stage, run: ["./work.sh", "staged"] })),
      },
    ]);
  if (staged.length > 0)
    write(
      "resumegate.yaml",
      stringify({ stateDirectory, jobs: Object.fromEntries(staged) }, { aliasDuplicateObjects: false }),
    );
  copyFileSync(path.join(import.meta.dirname, "work.sh"), path.join(folder, "work.sh"));
  write("destination-port", String(destinationPort));
  write("resumegate", `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`);
  const common = {
    HOME: folder,
    // A killed runner leaves its scratch folder behind.
    TMPDIR: path.dirname(folder),
    PATH: "/usr/bin:/bin",
    RESUMEGATE_STATE_DIR: stateDirectory,
    RESUMEGATE_TOKEN: token,
  };

  return {
    write,
    launch({ args, clock, env, log }: Launch) {
      const output = openSync(path.join(folder, `${log}.log`), "a");
      const child = spawn(process.execPath, ["--require", SHIFTED_CLOCK, BIN, ...args], {
        cwd: folder,
        env: { ...common, ...env, TEST_CLOCK: String(clock) } as any,
        stdio: ["ignore", output, output],
      });
      closeSync(output);
      const exited = once(child, "exit").then(([code, signal]) => ({ code, signal }));
      return {
        exited,
        /** Gives whether this kill is what ended it. */
        kill: async () => !child.killed && child.kill("SIGKILL") && (await exited).signal === "SIGKILL",
      };
    },
  };
}
