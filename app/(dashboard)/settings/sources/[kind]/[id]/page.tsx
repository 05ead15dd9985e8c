import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { orNotFound } from "@/app/or-not-found";
import { requirePerson } from "@/app/session";
import { SourceScreen } from "@/components/sources/source-screen";
import { readPolled } from "@/lib/connectors/framework/polled-sources";
import { sourceForms } from "@/lib/core/sources/connector";
import { sourcePath } from "@/lib/protocol/sources";

export default async function SourcePage({
  params,
}: {
  params: Promise<{ kind: string; id: string }>;
}): Promise<ReactNode> {
  const { kind, id } = await params;
  const person = await requirePerson(sourcePath({ kind, id }));
  const source = await orNotFound(() => readPolled(person, kind, id, new Date()));
  return <SourceScreen source={source} form={sourceForms()[kind] ?? notFound()} />;
}
