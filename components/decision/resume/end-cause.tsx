import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useStageName } from "@/components/periods/use-stage-name";
import { Link } from "@/components/ui/link";
import { jobPath } from "@/lib/protocol/links";
import type { Decline, OrderView } from "@/lib/protocol/orders";

/** Their remedy is a resume that a person starts, which an agent would take first and decline again. */
export const NEEDS_MANUAL: Decline["code"][] = [
  "outer_pipeline",
  "input_not_kept",
  "folder_gone",
  "arguments_vary",
  "variables_vary",
  "no_environment",
];

/** Why an order ended, and what to do where its host declined it. */
export function EndCause({ order: { endCause, endNote, decline, period } }: { order: OrderView }): ReactNode {
  const t = useTranslations("resume");
  const stageName = useStageName();
  const { job } = useDecisionPage();
  if (!endCause) return null;
  if (!decline) {
    return (
      <p>
        {t(`endCause.${endCause}`)} {endNote}
      </p>
    );
  }
  const values = {
    period,
    subject: stageName(decline.subject ?? ""),
    code: (text: ReactNode) => <code className="font-mono text-xs wrap-anywhere">{text}</code>,
  };
  const settings = (text: ReactNode): ReactNode => (
    <Link href={`${jobPath(job.name)}?tab=settings`} className="link underline">
      {text}
    </Link>
  );
  return (
    <>
      <p>{t(`endCause.${endCause}`)}</p>
      <p className="font-medium">{t.rich(`decline.${decline.code}.cause`, values)}</p>
      <p>{t.rich(`decline.${decline.code}.remedy`, values)}</p>
      {job.resumeWay === "agent" && NEEDS_MANUAL.includes(decline.code) && <p>{t.rich("toManual", { settings })}</p>}
    </>
  );
}
