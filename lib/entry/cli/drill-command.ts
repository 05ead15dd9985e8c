import type { Command } from "commander";

export function addDrillCommand(program: Command): void {
  program
    .command("drill")
    .description("run the four tests that a job should pass before it is left alone, on its test destination")
    .argument("<job>")
    .option("--config <file>", "the file that lists the commands (default: resumegate.yaml)")
    .option("--verbose", "show what the job's commands print")
    .action(async (job: string, options: { config?: string; verbose?: boolean }) => {
      process.exitCode = await (await import("./drill")).drill(job, options);
    });
}
