import type { ReactNode } from "react";
import { requirePerson } from "@/app/session";
import { ImportScreen } from "@/components/import/import-screen";
import { hasRole } from "@/lib/access/actor";
import { listImports } from "@/lib/imports/list-imports";
import { FIELDS } from "@/lib/sources/sheet/columns";

export default async function ImportPage(): Promise<ReactNode> {
  const person = await requirePerson("/import");
  const imports = hasRole(person, "responder") ? (await listImports(person, new Date())).items : [];
  return <ImportScreen imports={imports} fields={FIELDS} />;
}
