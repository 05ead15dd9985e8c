import type { ReactNode } from "react";
import { readStepJobs } from "@/app/(dashboard)/plans/read-step-jobs";
import { baseUrl } from "@/app/base-url";
import { orNotFound } from "@/app/or-not-found";
import { requirePerson } from "@/app/session";
import type { OrderHost } from "@/components/decision/resume/manual-steps";
import { PlanScreen } from "@/components/plans/plan-screen";
import { configuredUrl } from "@/lib/base/public-url";
import { readPingAddresses } from "@/lib/connectors/healthchecks/ping-addresses";
import { readPlanPage } from "@/lib/features/plans/read-plans";
import { hasRole } from "@/lib/platform/access/actor";
import type { Person } from "@/lib/protocol/access";
import type { StepView } from "@/lib/protocol/plans";

async function readHosts(person: Person, steps: StepView[], now: Date): Promise<OrderHost[]> {
  const running = steps.filter(({ status }) => status === "running");
  const canAct = hasRole(person, "responder");
  return Promise.all(
    (await readStepJobs(person, running, now)).map(async (host) => {
      const pings = canAct ? await readPingAddresses(person, host.job.name, await baseUrl()) : null;
      return { ...host, pingAddress: pings?.byUuid ?? pings?.bySlug ?? null, publicUrl: configuredUrl() };
    }),
  );
}

export default async function PlanPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  const person = await requirePerson(`/plans/${id}`);
  const now = new Date();
  const page = await orNotFound(() => readPlanPage(person, id, now));
  return <PlanScreen page={page} hosts={await readHosts(person, page.plan.steps, now)} />;
}
