import { findHostJob } from "@/lib/runner/config/load-config";
import { runDrills, sendDrillReport, type DrillReport, type DrillResult } from "@/lib/runner/drills/run-drills";
import { readServerAddress, ServerClient } from "@/lib/runner/server/server-client";
import { causeOf } from "@/lib/runner/system/cause-of";
import { say, stopSignal } from "./program";

const EXIT_CODES = { passed: 0, notPassed: 2, passedUnreported: 3 } as const;

const TITLES: Record<DrillResult["drill"], string> = {
  input_missing: "The input is missing",
  destination_unwritable: "The destination cannot be written",
  notify_fails: "The notification fails after the save",
  double_start: "It is started twice",
};

export async function drill(name: string, options: { config?: string; verbose?: boolean }): Promise<number> {
  const job = findHostJob(options.config, name);
  const showOutput = !!options.verbose;
  const around = { env: process.env, showOutput, signal: stopSignal(), say: showOutput ? say : () => undefined };
  const report = await runDrills(around, job, ({ drill, outcome, detail }) =>
    print(outcome.replace("_", " "), TITLES[drill], detail),
  );
  print("note", aboutDuplicates(report), report.withoutLease);

  const isSent = await send(job.name, report);
  if (report.results.some(({ outcome }) => outcome !== "passed" && outcome !== "skipped")) return EXIT_CODES.notPassed;
  return isSent ? EXIT_CODES.passed : EXIT_CODES.passedUnreported;
}

function aboutDuplicates({ destinationRefusesDuplicates: refuses }: DrillReport): string {
  if (refuses === null) return "It is not known whether the destination itself refuses duplicates";
  return refuses
    ? "The destination itself refuses duplicates, even without Resumegate"
    : "The destination itself accepts duplicates, so only Resumegate prevents them";
}

function print(label: string, title: string, detail: string): void {
  process.stdout.write(`${label.padEnd(13)}${title}\n${" ".repeat(13)}${detail.replace(/\p{Cc}+/gu, " ")}\n`);
}

async function send(job: string, report: DrillReport): Promise<boolean> {
  try {
    await sendDrillReport(new ServerClient(readServerAddress(process.env)), job, report);
    return true;
  } catch (error) {
    say(`The result was not sent, so the job's page does not show it. ${causeOf(error)}`);
    return false;
  }
}
