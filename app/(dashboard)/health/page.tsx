import type { ReactNode } from "react";
import { requirePerson } from "@/app/session";
import { HealthScreen } from "@/components/health/health-screen";
import { listParts } from "@/lib/features/health/read-parts";

export default async function HealthPage(): Promise<ReactNode> {
  return <HealthScreen parts={await listParts(await requirePerson("/health"), new Date())} />;
}
