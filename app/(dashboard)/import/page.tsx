import type { ReactNode } from "react";
import { requirePerson } from "@/app/session";
import { ImportScreen } from "@/components/imports/sheet/import-screen";
import { listImports } from "@/lib/connectors/imports/list-imports";
import { listMappings } from "@/lib/connectors/imports/remembered-mappings";
import { FIELDS } from "@/lib/connectors/sheet/columns";
import { hasRole } from "@/lib/platform/access/actor";

export default async function ImportPage(): Promise<ReactNode> {
  const person = await requirePerson("/import");
  const mayImport = hasRole(person, "responder");
  const imports = mayImport ? (await listImports(person, new Date())).items : [];
  const mappings = mayImport ? (await listMappings(person)).items : [];
  return <ImportScreen imports={imports} mappings={mappings} fields={FIELDS} />;
}
