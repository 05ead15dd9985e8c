import type { ReactNode } from "react";
import { requirePerson } from "@/app/session";
import { CrontabScreen } from "@/components/connect/crontab-screen";

export default async function CrontabPage(): Promise<ReactNode> {
  await requirePerson("/connect/crontab");
  return <CrontabScreen />;
}
