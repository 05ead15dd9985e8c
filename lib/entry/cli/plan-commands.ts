import type { Command } from "commander";
import type { ConfirmFlags, PlanFlags } from "./plan";

const EXIT_CODES_HELP = "\nExit codes: 0 the plan finished, 1 error, 2 it stopped, was cancelled or was not started.";

function withConfirmOptions(command: Command): Command {
  return command
    .option("--dry-run", "show the steps, and start nothing")
    .option("--latest-env", "use the environment variables of each job's latest start")
    .option("--reason <text>", "the reason, for the audit log")
    .option("--no-wait", "exit once the plan has started")
    .addHelpText("after", EXIT_CODES_HELP);
}

/** `plans` is a command of its own, so that `plan` can take a job of any name. */
export function addPlanCommands(program: Command): void {
  withConfirmOptions(
    program
      .command("plan")
      .description("run a job now, backfill it, recover its chain or redo it; needs your personal token")
      .argument("<job>", "the job's name")
      .option("--from <period>", "the first period (default: run now)")
      .option("--to <period>", "the last period (default: the first)")
      .option("--downstream", "also run the jobs that need these periods")
      .option("--redo", "also run periods that have already succeeded"),
  ).action(async (job: string, flags: PlanFlags) => {
    process.exitCode = await (await import("./plan")).plan(job, flags);
  });

  const plans = program.command("plans").description("list, follow, stop, continue or cancel plans");
  plans
    .command("list", { isDefault: true })
    .description("list the latest plans")
    .action(async () => (await import("./plan")).listPlans());

  plans
    .command("show")
    .description("show a plan's steps, and follow it while it runs")
    .argument("<id>", "the plan's ID")
    .option("--no-wait", "show its current status, and exit")
    .addHelpText("after", EXIT_CODES_HELP)
    .action(async (id: string, flags: { wait: boolean }) => {
      process.exitCode = await (await import("./plan")).showPlan(id, flags);
    });

  withConfirmOptions(
    plans.command("continue").description("review a stopped plan, and continue it").argument("<id>", "the plan's ID"),
  ).action(async (id: string, flags: ConfirmFlags) => {
    process.exitCode = await (await import("./plan")).continuePlan(id, flags);
  });

  const halts = [
    ["stop", "start no more steps until the plan is continued"],
    ["cancel", "start no more steps, and end the plan"],
  ] as const;
  for (const [how, description] of halts) {
    plans
      .command(how)
      .description(description)
      .argument("<id>", "the plan's ID")
      .option("--reason <text>", "the reason, for the audit log")
      .action(async (id: string, flags: { reason?: string }) => (await import("./plan")).haltPlan(how, id, flags));
  }
}
