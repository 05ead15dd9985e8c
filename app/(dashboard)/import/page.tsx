import type { ReactNode } from "react";
import { requirePerson } from "@/app/session";
import { ImportScreen } from "@/components/imports/sheet/import-screen";
import { listImports } from "@/lib/connectors/imports/list-imports";
import { FIELDS } from "@/lib/connectors/sheet/columns";
import { hasRole } from "@/lib/platform/access/actor";

export default async function ImportPage(): Promise<ReactNode> {
  const person = await requirePerson("/import");
  const imports = hasRole(person, "responder") ? (await listImports(person, new Date())).items : [];
  return <ImportScreen imports={imports} fields={FIELDS} />;
}
