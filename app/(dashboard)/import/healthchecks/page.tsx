import type { ReactNode } from "react";
import { baseUrl } from "@/app/base-url";
import { requirePerson } from "@/app/session";
import { PingsScreen } from "@/components/imports/healthchecks/pings-screen";
import { readPingKey } from "@/lib/connectors/healthchecks/ping-addresses";
import { hasRole } from "@/lib/platform/access/actor";

export default async function HealthchecksPage(): Promise<ReactNode> {
  const person = await requirePerson("/import/healthchecks");
  return <PingsScreen pingKey={hasRole(person, "responder") ? await readPingKey(person, await baseUrl()) : null} />;
}
