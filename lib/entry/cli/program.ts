import { Command } from "commander";
import { causeOf } from "@/lib/runner/system/cause-of";
import { EXIT_CODES } from "./exit-codes";
import { say } from "./say";

export function newProgram(): Command {
  return new Command("resumegate").description("Takes a stopped scheduled job to done, exactly once.");
}

/** For an option that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function startProgram(program: Command): void {
  program.parseAsync().catch((error: unknown) => {
    say(causeOf(error));
    // A server that failed half-way through its start may have left a handle open.
    process.stderr.write("", () => process.exit(EXIT_CODES.error));
  });
}
