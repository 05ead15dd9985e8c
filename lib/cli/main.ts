import { Command, InvalidArgumentError, Option } from "commander";
import { causeOf } from "@/lib/runner/cause-of";
import { EXIT_CODES } from "./exit-codes";
import { say } from "./say";

// Each command is loaded only when it is called: a job's host should not pay for the server's start-up.

const program = new Command("resumegate").description("Takes a stopped scheduled job to done, exactly once.");

program
  .command("serve")
  .description("start the server")
  .addOption(pagesOption())
  .action(async (options: { pages: boolean }) => {
    await (await import("./serve")).serve(options);
  });

program
  .command("invite")
  .description("print a fresh sign-in link for a person who is locked out (on the server's host)")
  .argument("<email>")
  .action(async (email: string) => {
    await (await import("./invite")).invite(email);
  });

program
  .command("run")
  .description("run a job's stages from resumegate.yaml, and report them")
  .argument("<job>")
  .option("--period <period>", "the period to work on (default: the one that the schedule gives)")
  .option("--send-log", "send the end of the stages' output with the run's last record")
  .addOption(configOption())
  .action(async (job: string, options: { config: string; period?: string; sendLog?: boolean }) => {
    process.exitCode = await (await import("./run")).run(job, options);
  });

program
  .command("agent")
  .description("wait for resume orders, and carry them out on this host")
  .argument("[jobs...]", "the jobs to take orders for (default: all in the file)")
  .option("--name <name>", "the name that the dashboard shows (default: the host's name)")
  .addOption(configOption())
  .action(async (jobs: string[], options: { config: string; name?: string }) => {
    await (await import("./agent")).agent(jobs, options);
  });

program
  .command("resume")
  .description("carry out one resume order on this host")
  .argument("<order>", "the order's ID, as the decision page shows it")
  .addOption(configOption())
  .action(async (order: string, options: { config: string }) => {
    process.exitCode = await (await import("./resume")).resume(order, options);
  });

program
  .command("demo")
  .description("try Resumegate on a night of example jobs, in a scratch folder")
  .option("--port <number>", "the dashboard's port (default: any free one)", parsePort)
  .addOption(pagesOption())
  .action(async (options: { port?: number; pages: boolean }) => {
    await (await import("./demo")).demo(options);
  });

function configOption(): Option {
  return new Option("--config <file>", "the file that lists the commands").default("resumegate.yaml");
}

function pagesOption(): Option {
  return new Option("--no-pages", "serve the API only");
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Give a number from 0 to 65535.");
  return Number(text);
}

program.parseAsync().catch((error: unknown) => {
  say(causeOf(error));
  // A server that failed half-way through its start may have left a handle open.
  process.stderr.write("", () => process.exit(EXIT_CODES.error));
});
