import type { ReactNode } from "react";
import { requirePerson } from "@/app/session";
import { SourcesScreen } from "@/components/sources/sources-screen";
import { configuredUrl } from "@/lib/base/public-url";
import { sourceForms } from "@/lib/core/sources/connector";
import { listSources } from "@/lib/core/sources/read-sources";

export default async function SourcesPage(): Promise<ReactNode> {
  const person = await requirePerson("/settings/sources");
  return (
    <SourcesScreen sources={await listSources(person, new Date())} forms={sourceForms()} publicUrl={configuredUrl()} />
  );
}
