import type { Command } from "commander";

export function addBackupCommands(program: Command): void {
  program
    .command("backup")
    .description("save the database and its secret in one file (on the server's host; the server may be running)")
    .argument("[file]", "a new file (default: one in the data folder's backups)")
    .action(async (file: string | undefined) => {
      await (await import("./backup")).backup(file);
    });

  program
    .command("restore")
    .description("put a backup back (on the server's host; the server must be stopped)")
    .argument("<file>")
    .option("--replace", "back up the data that is there, and then replace it")
    .action(async (file: string, flags: { replace?: boolean }) => {
      await (await import("./backup")).restore(file, flags);
    });
}
