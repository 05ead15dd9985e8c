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
    .description("run a job from resumegate.yaml, or wrap any command as a job, and report the run")
    .usage("[options] <job>\n       resumegate run [options] --job <name> -- <command...>")
    .argument("[job or command...]", "a job in resumegate.yaml or, after --, the command to wrap")
    .option(
      "--period <period>",
      "the period to work on (default: the schedule's); with --cron, also a rule such as day:-1",
    )
    .option("--send-log", "send the end of the output to the server")
    .addOption(configOption().conflicts("job"))
    .optionsGroup("To wrap a command:")
    .option("--job <name>", "the job's name")
    .option("--cron <line>", `the job's schedule, such as "0 9 * * *"`)
    .option("--time-zone <zone>", "the schedule's time zone (default: CRON_TZ, else this host's)")
    .option("--owner <name>", "the person or team that owns the job")
    .option("--runbook <url>", "a link to the job's runbook")
    .option(
      "--stage <name:kind>",
      "a stage that the script announces: input, compute, save or external (repeatable)",
      collect,
    )
    .option("--skips", "the script skips a stage when `resumegate stage` exits with 3")
    .option("--check <[stage:]command>", "a stage's inspection command: 0 found, 3 absent (repeatable)", collect)
    .option("--needs <job>", "a job that must succeed before this one starts (repeatable)", collect)
    .option("--wait <seconds>", "how long to wait for a needed job (default: 3600)")
    .option("--timeout <seconds>", "the time limit for the whole command")
    .option("--ok-exit <codes>", "exit codes that mean success, such as 24 or 23,24", collect)
    .option("--skip-exit <codes>", "exit codes that mean there was nothing to do", collect)
    .option("--guards", "in a shell line, a false test or a final grep with no match is not a failure")
    .addOption(
      new Option("--overlap <mode>", "whether runs may overlap (a new job has allow)").choices(["allow", "hold"]),
    )
    .addOption(new Option("--offline <mode>", "whether to run when the server is unreachable").choices(["run", "hold"]))
    .addOption(
      new Option("--resume <way>", "whether a person or the agent starts a resume").choices(["manual", "agent"]),
    )
    .addOption(
      new Option("--output <format>", "the AI agent whose JSON the command prints").choices([
        "claude",
        "codex",
        "text",
      ]),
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
    .argument("<command...>", "{} stands for the ID; it exits with 0 if done, and 77 if refused")
    .option("--check <command>", "the inspection command for an item in doubt: 0 found, 3 certainly absent")
    .option("--jobs <number>", "how many items to work on at a time, up to 64 (default: 1)", toJobs)
    .option("--allow-empty", "treat an empty list as a success")
    .addHelpText("after", "\nExit codes: 0 every item is done, 1 no item was started, 2 some items are not done.")
    .action(async (command: string[], flags: EachFlags) => {
      process.exitCode = await (await import("./each")).each(requireDashes(command, "each"), flags);
    });

  program
    .command("log")
    .description("print the end of the output of a job's latest failed run on this host")
    .argument("<job>", "the job's name")
    .option("--period <period>", "use the latest failed run of this period")
    .addOption(configOption())
    .action(async (job: string, options: { config?: string; period?: string }) => {
      (await import("./log")).log(job, options);
    });

  program
    .command("flush")
    .description("send the records that this host could not send earlier, and remove the folders of settled periods")
    .addOption(configOption())
    .action(async (options: { config?: string }) => {
      process.exitCode = await (await import("./flush")).flush(options);
    });

  program
    .command("agent")
    .description("stay running, to inspect stops and carry out resume requests on this host")
    .argument("[jobs...]", "the jobs to serve (default: all on this host)")
    .option("--name <name>", "the name that the dashboard shows (default: the host's name)")
    .option("--finish-within <seconds>", "on shutdown, how long running resumes may continue (default: 0)", toSeconds)
    .addOption(configOption())
    .action(async (jobs: string[], options: AgentFlags) => {
      await (await import("./agent")).agent(jobs, options);
    });

  program
    .command("resume")
    .description("carry out one resume request on this host")
    .argument("<order>", "the resume request's ID, from the stop's page")
    .option("--env <name=value>", "override one of the period's environment variables (repeatable)", collect)
    .option("--latest-env", "use the environment variables of the job's latest start")
    .addOption(configOption())
    .action(async (order: string, options: ResumeFlags) => {
      process.exitCode = await (await import("./resume")).resume(order, options);
    });
}

function configOption(): Option {
  return new Option("--config <file>", "the file that defines the jobs (default: resumegate.yaml, and wrapped jobs)");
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
    "Name one job from resumegate.yaml. The only options for it are --period, --send-log and --config. " +
      "To wrap a command, use: resumegate run --job NAME -- COMMAND",
  );
}
