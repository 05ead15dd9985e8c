import { lstatSync, writeFileSync } from "node:fs";
import path from "node:path";
import { readServerAddress } from "@/lib/runner/server-address";
import { askFirstJob } from "@/lib/runner/tools/ask-first-job";
import { firstConfig, type FirstJob } from "@/lib/runner/tools/first-config";
import { readInitFlags, type InitFlags } from "@/lib/runner/tools/init-flags";
import { printLine } from "@/lib/runner/tools/plain-text";
import { Left, openPrompter } from "@/lib/runner/tools/prompter";

const DEFAULT_SERVER = "http://localhost:3000";

export async function init(flags: InitFlags): Promise<void> {
  const file = path.resolve(flags.config);
  if (lstatSync(file, { throwIfNoEntry: false })) {
    throw new Error(`${file} is there already, and was left as it is. Edit it, or give --config FILE.`);
  }
  const address = schemaAddress();
  const job = await complete(readInitFlags(flags));
  writeFileSync(file, firstConfig(job, address), { flag: "wx" });
  printLine(`Wrote ${file}. With RESUMEGATE_URL and RESUMEGATE_TOKEN set, go on with:`);
  printLine("  resumegate apply     sends the job to the server");
  printLine("  resumegate doctor    checks this host");
  printLine("  resumegate run JOB   runs it: this line belongs in the crontab");
}

async function complete(given: Partial<FirstJob>): Promise<FirstJob> {
  if (!process.stdin.isTTY) {
    const { name, stages } = given;
    if (name && stages) return { ...given, name, stages };
    throw new Error("There is no terminal to ask in, so give --job NAME and at least one --stage NAME:KIND:COMMAND.");
  }
  const prompter = openPrompter();
  try {
    return await askFirstJob(prompter, given);
  } catch (error) {
    throw error instanceof Left ? new Error("Nothing was written.") : error;
  } finally {
    prompter.close();
  }
}

function schemaAddress(): string {
  // The schema is public, so no token is needed yet.
  const { url } = readServerAddress({
    RESUMEGATE_URL: process.env.RESUMEGATE_URL || DEFAULT_SERVER,
    RESUMEGATE_TOKEN: "-",
  });
  return `${new URL(url).href.replace(/\/+$/, "")}/api/v1/resumegate.schema.json`;
}
