import { groupBy } from "@/lib/base/collections";
import { jobKey } from "@/lib/base/fields";
import { read } from "@/lib/platform/database/database";
import { freeName } from "./checks";
import type { Check } from "./read-checks";
import type { CheckNote, CheckRow } from "./views";

export interface Planned extends Pick<CheckRow, "job" | "action"> {
  check: Check;
  notes: CheckNote[];
}

/** What importing these would do. It changes nothing, so the preview and the import cannot differ. */
export async function planImport(checks: Check[]): Promise<Planned[]> {
  const jobs = await read().job.findMany({ select: { key: true, name: true } });
  const nameByKey = new Map(jobs.map(({ key, name }) => [key, name]));
  const takenKeys = new Set(nameByKey.keys());
  const rows = await read().pingCheck.findMany({
    select: { jobKey: true, slug: true, importedAs: true, standIn: true, keywords: true },
  });
  const here = rows.map((row) => ({ ...row, job: nameByKey.get(row.jobKey) ?? row.jobKey }));
  const imported = new Map(here.map((row) => [row.importedAs, row]));
  const bySlug = groupBy(here, (row) => row.slug);

  const plan = checks.map((check): Planned => {
    const { uniqueKey, slug } = check;
    const known = imported.get(uniqueKey);
    if (known) {
      const action = (known.standIn && check.uuid) || (check.keywords && !known.keywords) ? "link" : "known";
      known.standIn &&= !check.uuid;
      return { check, job: known.job, action, notes: [] };
    }
    // The client may have moved first, and made its job with `create=1`.
    const early = slug ? bySlug.get(slug)?.find((row) => !row.importedAs) : undefined;
    const job = early?.job ?? freeName(check.name, takenKeys);
    const row = Object.assign(early ?? { job, jobKey: jobKey(job), slug }, {
      keywords: check.keywords && JSON.stringify(check.keywords),
      importedAs: uniqueKey,
      standIn: !check.uuid,
    });
    imported.set(uniqueKey, row);
    takenKeys.add(row.jobKey);
    if (slug && !early) bySlug.set(slug, [...(bySlug.get(slug) ?? []), row]);
    const renamed = !early && job !== check.name;
    return {
      check,
      job,
      action: early ? "link" : "add",
      notes: renamed ? [...check.notes, "renamed"] : [...check.notes],
    };
  });
  for (const { check, notes } of plan)
    if (check.slug && (bySlug.get(check.slug)?.length ?? 0) > 1) notes.push("shared_slug");
  return plan;
}
