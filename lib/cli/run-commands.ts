import { Option, type Command } from "commander";

export function addRunCommands(program: Command): void {
  program
    .command("run")
    .description("run a job's stages from resumegate.yaml, and report them")
    .argument("<job>")
    .option("--period <period>", "the period to work on (default: the one that the schedule gives)")
    .option("--send-log", "send the end of the stages' output with the run's last record")
    .addOption(configOption())
    .action(async (job: string, options: { config?: string; period?: string; sendLog?: boolean }) => {
      process.exitCode = await (await import("./run")).run(job, options);
    });

  program
    .command("agent")
    .description("wait for resume orders, and carry them out on this host")
    .argument("[jobs...]", "the jobs to take orders for (default: all in the file)")
    .option("--name <name>", "the name that the dashboard shows (default: the host's name)")
    .addOption(configOption())
    .action(async (jobs: string[], options: { config?: string; name?: string }) => {
      await (await import("./agent")).agent(jobs, options);
    });

  program
    .command("resume")
    .description("carry out one resume order on this host")
    .argument("<order>", "the order's ID, as the decision page shows it")
    .addOption(configOption())
    .action(async (order: string, options: { config?: string }) => {
      process.exitCode = await (await import("./resume")).resume(order, options);
    });
}

function configOption(): Option {
  return new Option("--config <file>", "the file that lists the commands (default: resumegate.yaml, and wrapped jobs)");
}
