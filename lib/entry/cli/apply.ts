import type { Actor } from "@/lib/protocol/access";
import { jobPath } from "@/lib/protocol/links";
import { JobGraph } from "@/lib/rules/plans/job-graph";
import { findJob, loadConfig } from "@/lib/runner/config/load-config";
import { applyJob, previewJob, type Applied, type Change } from "@/lib/runner/setup/apply-job";
import { causeOf } from "@/lib/runner/system/cause-of";
import { printLine } from "@/lib/runner/system/terminal";
import { say } from "./program";
import { thisHost } from "./this-host";

export interface ApplyFlags {
  config: string;
  dryRun?: boolean;
}

export async function apply(names: string[], { config: file, dryRun = false }: ApplyFlags): Promise<number> {
  const config = loadConfig(file);
  const jobs = names.length > 0 ? names.map((name) => findJob(config, name)) : config.jobs;
  const host = thisHost();
  const actor = await host.server.callOnce<Actor>("GET", "/me");
  let failed = false;
  for (const job of new JobGraph(jobs).inOrder()) {
    try {
      host.signal.throwIfAborted();
      const applied = dryRun ? await previewJob(host, job, actor) : await applyJob(host, job);
      show(job.name, applied, dryRun, host.server.url + jobPath(job.name));
    } catch (error) {
      say(`${job.name} was not applied: ${causeOf(error)}`);
      failed = true;
    }
  }
  if (dryRun) printLine("This was a dry run. Nothing was sent.");
  return failed ? 1 : 0;
}

function show(name: string, { isNew, confirmed, changes, waiting }: Applied, dryRun: boolean, link: string): void {
  const list = (indent: string, items: Change[]): void =>
    items.forEach(({ path, from, to }) => printLine(`${indent}${path}: ${isNew ? to : `${from} -> ${to}`}`));
  const verb = `${dryRun ? "would be " : ""}${isNew ? "created" : "changed"}`;
  printLine(`${name}: ${changes.length > 0 ? verb : waiting.length > 0 ? "no change yet" : "no change"}`);
  list("  ", changes);
  if (waiting.length > 0) printLine(`  A person ${dryRun ? "would have" : "has"} to accept this change at ${link}`);
  list("    ", waiting);
  if (!confirmed) printLine(`  The job is not shown as green until a person confirms it at ${link}`);
}
