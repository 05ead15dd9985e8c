import { spawn, type StdioOptions } from "node:child_process";
import type { Socket } from "node:net";
import { signalGroup } from "@/lib/runner/system/process-group";

type Target = number | "ignore" | Socket;

export interface Helper {
  /** The helper's descriptor 3. It ends when this process does. */
  line: Socket;
  end(): void;
}

/** A small shell that outlives this process if it has to, and never keeps it waiting. Null if it cannot be started. */
export function startHelper(script: string, input: Target, output: Target): Helper | null {
  const stdio: StdioOptions = [input, output, "ignore", "pipe"];
  try {
    const helper = spawn("/bin/sh", ["-c", script], { cwd: "/", env: helperEnvironment(), detached: true, stdio });
    helper.on("error", () => undefined).unref();
    if (!helper.pid) return null;
    const end = (): void =>
      void (helper.exitCode === null && !helper.signalCode && signalGroup(helper.pid as number, "SIGKILL"));
    return { line: (helper.stdio[3] as Socket).on("error", () => undefined).unref(), end };
  } catch {
    return null;
  }
}

export function helperEnvironment(): NodeJS.ProcessEnv {
  return { PATH: `/usr/bin:/bin:${process.env.PATH}` } as unknown as NodeJS.ProcessEnv;
}
