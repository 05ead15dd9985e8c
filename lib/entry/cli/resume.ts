import { hostname } from "node:os";
import { namesOf } from "@/lib/protocol/job-names";
import { quote } from "@/lib/rules/shell/quote";
import { readJob } from "@/lib/runner/config/send-definition";
import type { AsStarted } from "@/lib/runner/invocations/as-started";
import { sayOutcome } from "@/lib/runner/reporting/run-outcome";
import { carryOutOrder, claimOrder, readOrder } from "@/lib/runner/runs/carry-out-order";
import { findJobByNames } from "@/lib/runner/runs/find-job";
import { exitCodeOf, say } from "./program";
import { thisHost } from "./this-host";

export interface ResumeFlags {
  config?: string;
  env?: string[];
  latestEnv?: boolean;
}

export async function resume(orderId: string, flags: ResumeFlags): Promise<number> {
  const env = Object.fromEntries((flags.env ?? []).map(readVariable));
  const host = thisHost();
  const order = await readOrder(host, orderId);
  // Before the claim, so that pasting the command in the wrong folder does not use the order up.
  findJobByNames(flags.config, namesOf(await readJob(host, order.job)));

  const latestEnv = flags.latestEnv || order.latestEnv;
  const outcome = await carryOutOrder(host, await claimOrder(host, order, hostname()), {
    configFile: flags.config,
    env,
    latestEnv,
    onReady(started, reused): void {
      sayCommands(started, reused);
      const changed = started.changed.filter((name) => !(name in env)).join(", ");
      if (!changed) return;
      say(
        latestEnv
          ? `These variables have their values from the job's latest start: ${changed}.`
          : `These variables differ in the job's latest start, and keep this period's values: ${changed}. ` +
              "To change them, give --latest-env or --env NAME=VALUE.",
      );
    },
  });
  sayOutcome(host, outcome);
  return exitCodeOf(outcome);
}

function readVariable(text: string): [string, string] {
  const [, name, value = ""] = /^([^=\s]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new Error("--env: Give NAME=VALUE, such as PGDATABASE=shop.");
  return [name, value];
}

function sayCommands({ job }: AsStarted, reused: string[]): void {
  const quoted = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : quote(word));
  const toRun = job.stages.filter(({ name }) => !reused.includes(name));
  const commands = job.wrapped ? [job.wrapped.command] : toRun.map((stage) => stage.run);
  if (reused.length > 0 && job.wrapped?.skips !== false) say(`Reusing, and not running again: ${reused.join(", ")}`);
  for (const command of commands)
    say(`About to run in ${job.directory}: ${typeof command === "string" ? command : command.map(quoted).join(" ")}`);
}
