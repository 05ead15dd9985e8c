import type { ReactNode } from "react";
import { requirePerson } from "@/app/session";
import { ImportScreen } from "@/components/import/import-screen";

export default async function ImportPage(): Promise<ReactNode> {
  await requirePerson("/import");
  return <ImportScreen />;
}
