import type { ReactNode } from "react";
import { orNotFound } from "@/app/or-not-found";
import { requirePerson } from "@/app/session";
import { WorkflowsScreen } from "@/components/sources/n8n/workflows-screen";
import { readN8n } from "@/lib/connectors/n8n/read-n8n";

export default async function N8nPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  const person = await requirePerson(`/settings/sources/n8n/${id}`);
  return <WorkflowsScreen source={await orNotFound(() => readN8n(person, id, new Date()))} />;
}
