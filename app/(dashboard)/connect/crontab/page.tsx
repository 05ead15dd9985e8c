import type { ReactNode } from "react";
import { requirePerson } from "@/app/session";
import { CrontabScreen } from "@/components/imports/crontab/crontab-screen";

export default async function CrontabPage(): Promise<ReactNode> {
  await requirePerson("/connect/crontab");
  return <CrontabScreen />;
}
