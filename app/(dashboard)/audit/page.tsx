import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import type { PageProps } from "@/app/search-params";
import { requirePerson } from "@/app/session";
import { givenParams, loadAuditParams } from "@/components/audit/audit-params";
import { AuditScreen } from "@/components/audit/audit-screen";
import { isProblem, parseInput } from "@/lib/base/errors";
import { hasRole } from "@/lib/platform/access/actor";
import { auditQuery, listAudit, listAuditActors } from "@/lib/views/audit/list-audit";

const PAGE_SIZE = 50;

export default async function AuditPage({ searchParams }: PageProps): Promise<ReactNode> {
  const params = await searchParams;
  const person = await requirePerson("/audit", params);
  if (!hasRole(person, "lead")) return <AuditScreen page={null} actors={[]} />;
  let page = null;
  try {
    page = await listAudit(
      person,
      parseInput(auditQuery, { ...givenParams(loadAuditParams(params)), limit: PAGE_SIZE }),
    );
  } catch (error) {
    if (isProblem(error, "bad_input")) notFound();
    if (!isProblem(error, "not_found")) throw error;
  }
  return <AuditScreen page={page} actors={await listAuditActors(person)} />;
}
