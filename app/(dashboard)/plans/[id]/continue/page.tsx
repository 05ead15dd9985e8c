import type { ReactNode } from "react";
import { readStepJobs } from "@/app/(dashboard)/plans/read-step-jobs";
import { orNotFound } from "@/app/or-not-found";
import { requirePerson } from "@/app/session";
import { ContinueScreen } from "@/components/plans/continue-screen";
import { previewContinuation } from "@/lib/features/plans/preview-plan";
import { readPlan } from "@/lib/features/plans/read-plans";

export default async function ContinuePlanPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  const person = await requirePerson(`/plans/${id}/continue`);
  const now = new Date();
  const plan = await orNotFound(() => readPlan(person, id));
  const preview = plan.status === "stopped" ? await previewContinuation(person, id, now) : null;
  const jobs = await readStepJobs(person, (preview ?? plan).steps, now);
  return <ContinueScreen {...{ plan, preview, jobs }} />;
}
