import type { ReactNode } from "react";
import { requirePerson } from "@/app/session";
import { HandoffsScreen } from "@/components/handoffs/handoffs-screen";
import { readHandoffs } from "@/lib/features/handoffs/read-handoffs";

export default async function HandoffsPage(): Promise<ReactNode> {
  const person = await requirePerson("/handoffs");
  return <HandoffsScreen page={await readHandoffs(person, new Date())} />;
}
