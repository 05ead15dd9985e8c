import { jobKey } from "@/lib/base/fields";
import { announce } from "@/lib/platform/database/changes";
import type { Tx } from "@/lib/platform/database/driver";
import { findRows } from "@/lib/platform/database/sql";

// A token that is limited to a renamed job lists all of that job's names, because a host may use any of them.

function withNames(listed: string[], names: string[]): string[] {
  return [...new Map([...listed, ...names].map((name) => [jobKey(name), name])).values()];
}

/** For a new token: the jobs that it is for, with their other names. */
export async function withOtherNames(listed: string[]): Promise<string[]> {
  const keys = listed.map(jobKey);
  const renamed = (await findRows("FormerName", "id", keys)).map(({ jobId }) => jobId);
  const jobs = [...(await findRows("Job", "key", keys)), ...(await findRows("Job", "id", renamed))];
  return withNames(
    listed,
    jobs.flatMap(({ name, formerNames }) => (formerNames ? [name, ...(JSON.parse(formerNames) as string[])] : [])),
  );
}

/** For a rename: each token that has one of the job's names gets them all. */
export async function extendTokens(tx: Tx, names: string[]): Promise<void> {
  const keys = new Set(names.map(jobKey));
  for (const { id, jobs } of await tx.token.findMany({ where: { jobs: { not: null }, revokedAt: null } })) {
    const listed = JSON.parse(jobs ?? "[]") as string[];
    if (listed.some((name) => keys.has(jobKey(name))))
      await tx.token.update({ where: { id }, data: { jobs: JSON.stringify(withNames(listed, names)) } });
  }
  announce("access");
}
