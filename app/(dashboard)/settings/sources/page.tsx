import type { ReactNode } from "react";
import { requirePerson } from "@/app/session";
import { SourcesScreen } from "@/components/sources/sources-screen";
import { configuredUrl } from "@/lib/public-url";
import { listSources } from "@/lib/sources/shared/read-sources";

export default async function SourcesPage(): Promise<ReactNode> {
  const person = await requirePerson("/settings/sources");
  return <SourcesScreen sources={await listSources(person, new Date())} publicUrl={configuredUrl()} />;
}
