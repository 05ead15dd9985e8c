import { InvalidArgumentError, Option, type Command } from "commander";
import { hostProgram } from "./host-program";
import { addSyncCommands } from "./sync-commands";

/** Every command of the installed package. The manual's tables are made from it. */
export function wholeProgram(): Command {
  const program = hostProgram();
  addSyncCommands(program);

  program
    .command("backup")
    .description("save the database and its secret in one file (on the server's host, even while it runs)")
    .argument("[file]", "a new file (default: one in the data folder's backups)")
    .action(async (file: string | undefined) => {
      await (await import("./maintenance")).backup(file);
    });

  program
    .command("restore")
    .description("restore a backup (on the server's host, with the server stopped)")
    .argument("<file>", "the backup")
    .option("--replace", "back up the existing data, and then replace it")
    .action(async (file: string, flags: { replace?: boolean }) => {
      await (await import("./maintenance")).restore(file, flags);
    });

  program
    .command("serve")
    .description("start the server")
    .addOption(pagesOption())
    .action(async (options: { pages: boolean }) => {
      await (await import("./serve")).serve(options);
    });

  program
    .command("invite")
    .description("print a new sign-in link for a person who is locked out (on the server's host)")
    .argument("<email>", "the person's e-mail address")
    .action(async (email: string) => {
      await (await import("./maintenance")).invite(email);
    });

  program
    .command("migrate-to")
    .description("move a stopped SQLite install into an empty PostgreSQL database (on the server's host)")
    .argument("<url>", "a postgresql:// URL; its password may be given in PGPASSWORD instead")
    .action(async (url: string) => {
      await (await import("./maintenance")).migrateTo(url);
    });

  program
    .command("adopt-secret")
    .description("make the PostgreSQL database use this host's secret, after the old secret was lost")
    .action(async () => {
      await (await import("./maintenance")).adoptThisSecret();
    });

  program
    .command("demo")
    .description("try Resumegate with example jobs, in a temporary folder")
    .option("--port <number>", "the dashboard's port (default: any free one)", parsePort)
    .addOption(pagesOption())
    .action(async (options: { port?: number; pages: boolean }) => {
      await (await import("./demo")).demo(options);
    });

  return program;
}

function pagesOption(): Option {
  return new Option("--no-pages", "serve the API only");
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Give a number from 0 to 65535.");
  return Number(text);
}
