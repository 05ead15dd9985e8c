import type { Command } from "commander";
import type { ImportFlags } from "./import";

export function addImportCommands(program: Command): void {
  program
    .command("import")
    .description("import a sheet of run records, with your own token")
    .argument("<file>", "CSV, TSV, xlsx, JSON, JSON Lines or label: value lines; - for standard input")
    .option("--dry-run", "show what would be added, and store nothing")
    .option("--time-zone <zone>", "for times that have no offset (default: each job's)")
    .option(
      "--map <header=field>",
      "read a column as this field, or leave it out with header= (repeatable)",
      (value: string, earlier: string[] = []) => [...earlier, value],
    )
    .option("--worksheet <name>", "the worksheet to read")
    .option("--encoding <name>", "the text's encoding, such as shift_jis (default: found from the content)")
    .option("--date-order <order>", "day, month or year: which comes first in 03/04/26")
    .option("--void-replaced", "void the earlier records that corrected rows replace")
    .action(async (file: string, flags: ImportFlags) => {
      await (await import("./import")).importSheet(file, flags);
    });
}
