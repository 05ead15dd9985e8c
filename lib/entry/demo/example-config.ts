import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parse, stringify } from "yaml";
import { packageRoot } from "@/lib/base/package-root";
import type { JobInput } from "@/lib/protocol/job-definition";

/**
 * Writes a resumegate.yaml into `folder` that runs the example's programs under each of the given names, with their data
 * in that folder too. Gives the file's path.
 */
export function writeExampleConfig(folder: string, jobs: Record<string, JobInput>): string {
  const directory = path.join(packageRoot(), "examples", "daily-report");
  const example: unknown = parse(readFileSync(path.join(directory, "resumegate.yaml"), "utf8")).jobs["daily-report"];
  const entries = Object.entries(jobs).map(([name, changes]) => [
    name,
    { ...Object(example), ...changes, directory, env: { EXAMPLE_DATA: path.resolve(folder) } },
  ]);

  const file = path.resolve(folder, "resumegate.yaml");
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${file}.new`, stringify({ jobs: Object.fromEntries(entries) }, { aliasDuplicateObjects: false }));
  renameSync(`${file}.new`, file);
  return file;
}
