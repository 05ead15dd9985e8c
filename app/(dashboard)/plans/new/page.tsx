import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { readStepJobs } from "@/app/(dashboard)/plans/read-step-jobs";
import { orNotFound } from "@/app/or-not-found";
import { single, type PageProps } from "@/app/search-params";
import { requirePerson } from "@/app/session";
import { NewPlanScreen } from "@/components/plans/new-plan-screen";
import { isProblem, parseInput, type FieldError } from "@/lib/base/errors";
import { jobName } from "@/lib/base/fields";
import { previewPlan, previewQuery } from "@/lib/features/plans/preview-plan";
import { newPlanPath } from "@/lib/protocol/links";
import type { PeriodRow } from "@/lib/protocol/periods";
import type { PlanPreview } from "@/lib/protocol/plans";
import { readJobPage } from "@/lib/views/jobs/read-job";

/** A person who wants to run a job again may mean its last result, which only a redo replaces. */
function alreadyDone({ from, to, redo, job, steps }: PlanPreview, latest: PeriodRow | undefined): string | null {
  const own = steps.find((step) => step.job === job);
  if (redo || from !== to || !own) return null;
  if (own.why === "done" || own.why === "stale") return own.period;
  return own.asks.includes("extra_safe") && latest?.state === "ok" ? latest.period : null;
}

export default async function NewPlanPage({ searchParams }: PageProps): Promise<ReactNode> {
  const params = await searchParams;
  const person = await requirePerson("/plans/new", params);
  const now = new Date();
  const [name, from, to, downstream, redo] = ["job", "from", "to", "downstream", "redo"].map(
    (field) => single(params[field]) || undefined,
  );
  const { job, periods } = await orNotFound(() => readJobPage(person, parseInput(jobName, name), now));

  let preview: PlanPreview | null = null;
  let refusals: FieldError[] = [];
  try {
    preview = await previewPlan(person, parseInput(previewQuery, { job: job.name, from, to, downstream, redo }), now);
  } catch (error) {
    if (!isProblem(error, "bad_input")) throw error;
    refusals = error.errors;
  }

  const request = {
    job: job.name,
    from: preview?.from ?? from ?? "",
    to: preview?.to ?? to ?? from ?? "",
    downstream: preview?.downstream ?? downstream === "true",
    redo: preview?.redo ?? redo === "true",
  };
  // "Run now" may name its period by the clock. In the address, it stays the one that was first shown.
  if (preview && !from) redirect(newPlanPath(request));
  return (
    <NewPlanScreen
      key={job.name}
      {...{ request, preview, refusals }}
      jobs={await readStepJobs(person, preview?.steps ?? [], now)}
      periods={periods.map(({ period }) => period)}
      alreadyDone={preview && alreadyDone(preview, periods[0])}
    />
  );
}
