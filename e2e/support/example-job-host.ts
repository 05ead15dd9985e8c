import { existsSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import { removeFolder } from "./clean-up";
import { RESUMEGATE_BIN, startNode, type Started } from "./example-process";

export interface JobHost {
  folder: string;
  /** Writes its resumegate.yaml. */
  configure(jobs: Record<string, object>): void;
  write(file: string, text?: string): void;
  /** The lines of a file that a stage wrote; none if it is not there. */
  lines(file: string): string[];
  /** Starts the command line in the folder. */
  start(args: string[], env?: Record<string, string>): Started;
  run(args: string[], env?: Record<string, string>): Promise<{ code: number | null; output: string }>;
  startAgent(name?: string): Promise<Started>;
}

/** A job's host for one test: an empty folder, and the real command line pointed at `url`. */
export function jobHost(url: string, token: string): JobHost {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "resumegate-host-")));
  const started: Started[] = [];
  onTestFinished(async () => {
    await Promise.all(started.map((command) => command.stop()));
    await removeFolder(folder);
  });

  const host: JobHost = {
    folder,
    configure: (jobs) => host.write("resumegate.yaml", stringify({ jobs })),
    write: (file, text = "") => writeFileSync(path.join(folder, file), text),
    lines(file) {
      const place = path.join(folder, file);
      return existsSync(place) ? readFileSync(place, "utf8").split("\n").filter(Boolean) : [];
    },
    start(args, env) {
      const settings = {
        cwd: folder,
        env: {
          RESUMEGATE_URL: url,
          RESUMEGATE_TOKEN: token,
          RESUMEGATE_STATE_DIR: path.join(folder, ".state"),
          ...env,
        },
      };
      started.push(startNode([RESUMEGATE_BIN, ...args], settings));
      return started.at(-1)!;
    },
    async run(args, env) {
      const command = host.start(args, env);
      return { code: await command.exited, output: command.output() };
    },
    async startAgent(name = "agent") {
      const agent = host.start(["agent", "--name", name]);
      await agent.printed(/waiting for resume requests/);
      return agent;
    },
  };
  return host;
}

/** A shell command with which a stage reports these facts. */
export function says(facts: object): string {
  return `echo '${JSON.stringify(facts)}' >> "$RESUMEGATE_REPORT_FILE"`;
}

/** A shell command that waits for a file, and gives up if the test's folder has gone. */
export function waitsFor(file: string): string {
  return `while [ ! -e ${file} ] && [ -e resumegate.yaml ]; do sleep 0.05; done`;
}
