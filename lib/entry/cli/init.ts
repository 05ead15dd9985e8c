import { constants, lstatSync, writeFileSync } from "node:fs";
import path from "node:path";
import { readServerAddress } from "@/lib/runner/server/server-client";
import { mayAccess } from "@/lib/runner/setup/examine";
import {
  askFirstJob,
  firstConfig,
  readInitFlags,
  type FirstJob,
  type InitFlags,
} from "@/lib/runner/setup/first-config";
import { printLine, PersonLeft, openPrompter } from "@/lib/runner/system/terminal";

const DEFAULT_SERVER = "http://localhost:3000";

export async function init(flags: InitFlags): Promise<void> {
  const file = path.resolve(flags.config);
  // Before the questions, so that no answer is lost.
  if (!mayAccess(path.dirname(file), constants.W_OK)) {
    throw new Error(`${path.dirname(file)} is not a folder that this user can write to.`);
  }
  if (lstatSync(file, { throwIfNoEntry: false })) {
    throw new Error(`${file} already exists, and was not changed. Edit it, or give --config FILE.`);
  }
  const address = schemaAddress();
  const job = await complete(readInitFlags(flags));
  writeFileSync(file, firstConfig(job, address), { flag: "wx" });
  printLine(`Wrote ${file}. Set RESUMEGATE_URL and RESUMEGATE_TOKEN, and then run these commands:`);
  printLine("  resumegate apply     sends the job to the server");
  printLine("  resumegate doctor    looks for problems on this host");
  printLine("  resumegate run JOB   runs the job; put this line in your crontab");
}

async function complete(given: Partial<FirstJob>): Promise<FirstJob> {
  const { name, stages } = given;
  if (!process.stdin.isTTY && name && stages) return { ...given, name, stages };
  const prompter = openPrompter();
  try {
    return await askFirstJob(prompter, given);
  } catch (error) {
    if (!(error instanceof PersonLeft)) throw error;
    const hint = "Without a terminal, give --job NAME and at least one --stage NAME:KIND:COMMAND.";
    throw new Error(`Nothing was written. ${process.stdin.isTTY ? "" : hint}`, { cause: error });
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
