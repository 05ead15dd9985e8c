import { InvalidArgumentError, Option, type Command } from "commander";
import type { WrapFlags } from "@/lib/runner/config/wrap-flags";
import type { AgentFlags } from "./agent";
import type { EachFlags } from "./each";
import { collect } from "./program";
import type { ResumeFlags } from "./resume";

type RunFlags = Partial<WrapFlags> & { config?: string };

const FOR_ANY_RUN = ["period", "sendLog", "config"];

export function addRunCommands(program: Command): void {
  program
    .command("run")
    .description("run a job from resumegate.yaml, or wrap any command as one, and report it")
    .usage("[options] <job>\n       resumegate run [options] --job <name> -- <command...>")
    .argument("[job or command...]")
    .option("--period <period>", "the period to work on (default: the schedule's); with --cron also a rule, as day:-1")
    .option("--send-log", "send the end of the output with the run's last record")
    .addOption(configOption().conflicts("job"))
    .optionsGroup("To wrap a command:")
    .option("--job <name>", "the job's name")
    .option("--cron <line>", 'its schedule, such as "0 9 * * *"')
    .option("--time-zone <zone>", "the schedule's zone (default: this host's)")
    .option("--stage <name:kind>", "a stage that it marks: input, compute, save or external (repeatable)", collect)
    .option("--skips", "it leaves out a stage for which `resumegate stage` exits with 3")
    .option("--check <[stage:]command>", "looks for a writing stage's result: 0 found, 3 absent (repeatable)", collect)
    .option("--needs <job>", "a job whose period has to be done before this one starts (repeatable)", collect)
    .option("--wait <seconds>", "how long to wait for a job that it needs (default: 3600)")
    .option("--timeout <seconds>", "the time limit for the whole command")
    .option("--ok-exit <codes>", "exit codes that mean success, such as 24 or 23,24", collect)
    .option("--skip-exit <codes>", "exit codes that mean there was nothing to do", collect)
    .option("--guards", "in a shell line, a test that says no, or a last grep that finds nothing, is no failure")
    .addOption(new Option("--overlap <mode>", "whether it may start while it is running").choices(["allow", "hold"]))
    .addOption(new Option("--offline <mode>", "what to do with the server out of reach").choices(["run", "hold"]))
    .addOption(new Option("--resume <way>", "who carries out a resume").choices(["manual", "agent"]))
    .addOption(
      new Option("--output <format>", "the AI agent whose JSON it prints").choices(["claude", "codex", "text"]),
    )
    .action(async (words: string[], flags: RunFlags) => {
      const { job } = flags;
      if (job !== undefined)
        return (await import("./wrap")).wrap({ ...flags, job }, requireDashes(words, "run --job NAME"));
      process.exitCode = await (await import("./run")).run(onlyJobName(words, flags), flags);
    });

  program
    .command("each")
    .description("run a command for each ID on standard input, so that a stopped batch can be continued")
    .usage("[options] -- <command...> < list")
    .argument("<command...>", "{} in an argument is the ID; it exits with 0 if done, and 77 if plainly refused")
    .option("--check <command>", "a shell line that looks an item in doubt up: 0 found, 3 certainly absent")
    .option("--jobs <number>", "how many items to work on at a time (default: 1)", toJobs)
    .option("--allow-empty", "an empty list is no fault")
    .addHelpText("after", "\nExit codes: 0 every item is done, 1 nothing was begun, 2 some items are not done.")
    .action(async (command: string[], flags: EachFlags) => {
      process.exitCode = await (await import("./each")).each(requireDashes(command, "each"), flags);
    });

  program
    .command("log")
    .description("print the end of the output of a job's latest failed run on this host")
    .argument("<job>")
    .option("--period <period>", "take the latest failed run of this period")
    .addOption(configOption())
    .action(async (job: string, options: { config?: string; period?: string }) => {
      (await import("./log")).log(job, options);
    });

  program
    .command("flush")
    .description("send the records that wait in this host's journal")
    .addOption(configOption())
    .action(async (options: { config?: string }) => {
      process.exitCode = await (await import("./flush")).flush(options);
    });

  program
    .command("agent")
    .description("wait for resume orders, and carry them out on this host")
    .argument("[jobs...]", "the jobs to take orders for (default: all that this host has)")
    .option("--name <name>", "the name that the dashboard shows (default: the host's name)")
    .option("--finish-within <seconds>", "when stopped, let running resumes go on this long (default: 0)", toSeconds)
    .addOption(configOption())
    .action(async (jobs: string[], options: AgentFlags) => {
      await (await import("./agent")).agent(jobs, options);
    });

  program
    .command("resume")
    .description("carry out one resume order on this host")
    .argument("<order>", "the order's ID, as the decision page shows it")
    .option("--env <name=value>", "set a variable, in place of the value that the period had (repeatable)", collect)
    .option("--latest-env", "take the variables of the job's latest start")
    .addOption(configOption())
    .action(async (order: string, options: ResumeFlags) => {
      process.exitCode = await (await import("./resume")).resume(order, options);
    });
}

function configOption(): Option {
  return new Option("--config <file>", "the file that lists the commands (default: resumegate.yaml, and wrapped jobs)");
}

function toSeconds(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 86_400) return Number(text);
  throw new InvalidArgumentError("Give a whole number of seconds, from 0 to 86400.");
}

function toJobs(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 64) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 1 to 64.");
}

/** Without them, an option meant for the command could be taken for one of ours. */
function requireDashes(command: string[], usage: string): string[] {
  if (process.argv.at(-command.length - 1) === "--" || command.length === 0) return command;
  throw new Error(`Put -- before the command, as in: resumegate ${usage} -- COMMAND`);
}

function onlyJobName([name, ...more]: string[], flags: RunFlags): string {
  if (name !== undefined && more.length === 0 && Object.keys(flags).every((flag) => FOR_ANY_RUN.includes(flag))) {
    return name;
  }
  throw new Error(
    "Give one job of resumegate.yaml, with at most --period, --send-log and --config. " +
      "To wrap a command: resumegate run --job NAME -- COMMAND",
  );
}
