export interface LineFindings {
  /** A failure that the line's own exit code may hide. `cause` completes 'Stage "run" …' and holds no argument. */
  failed?: { exitCode: number; cause: string };
  /** The line's own test said no, or its lock was held, before any work was done. */
  nothingToDo?: "guard" | "lock";
  /** The end of what this run wrote to the line's own log files. */
  output: string;
}

export interface WatchedLine {
  /** What to start in place of the command. Its output and its exit code are those of the command. */
  command: string[];
  finish(exitCode: number): LineFindings;
}

/** Null where the command is no shell line, or nothing in it needs watching. */
export function watchShellLine(command: string[], scratch: string | null): WatchedLine | null {
  void [command, scratch];
  return null;
}
