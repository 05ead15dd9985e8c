import type { ReactNode } from "react";
import { orNotFound } from "@/app/or-not-found";
import { single, type PageProps } from "@/app/search-params";
import { requirePerson } from "@/app/session";
import { PlansScreen } from "@/components/plans/plans-screen";
import { listPlans } from "@/lib/features/plans/read-plans";

const PAGE_SIZE = 50;

export default async function PlansPage({ searchParams }: PageProps): Promise<ReactNode> {
  const params = await searchParams;
  const person = await requirePerson("/plans", params);
  const page = await orNotFound(() => listPlans(person, { limit: PAGE_SIZE, cursor: single(params.cursor) }));
  return <PlansScreen page={page} />;
}
