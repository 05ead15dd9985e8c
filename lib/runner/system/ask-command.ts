import { LogTail } from "./log-tail";
import { runCommand, type Command, type CommandEnd } from "./run-command";

export interface Reply {
  /** Null unless it exited by itself. */
  code: number | null;
  lastLine: string;
  /** How it ended, to follow the command's name in a sentence. */
  ending: string;
}

export type Question = Pick<Command, "run" | "directory" | "env" | "signal"> & { timeoutSeconds: number };

/** Runs a short command for its exit code and the last line that it prints. */
export async function askCommand(question: Question): Promise<Reply> {
  const log = new LogTail();
  const end: CommandEnd = await runCommand({ ...question, output: log });
  const lastLine = (`${log}`.trim().split("\n").at(-1) ?? "").trim().slice(0, 500);
  if (end.how !== "exited") return { code: null, lastLine, ending: end.cause };
  return { code: end.code, lastLine, ending: `exited with code ${end.code}` };
}
