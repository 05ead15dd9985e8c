import { Stethoscope } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Disclosure } from "@/components/ui/disclosure";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { Incident } from "@/lib/protocol/hermes/sync-schema";

const INCIDENT_STATES = ["detected", "alerted", "closed", "resolved"] as const;

export function DoctorHint({ findings }: { findings: string[] | null }): ReactNode {
  const t = useTranslations("hermes.doctor");
  if (!findings?.length) return <p className="text-xs text-muted">{t(findings ? "clean" : "silent")}</p>;
  return (
    <Notice icon={Stethoscope} title={t("title")}>
      <ul className="space-y-1 font-mono text-xs wrap-anywhere">
        {findings.map((finding, position) => (
          <li key={position}>{finding}</li>
        ))}
      </ul>
    </Notice>
  );
}

export function Incidents({ incidents }: { incidents: Incident[] }): ReactNode {
  const t = useTranslations("hermes.incidents");
  if (incidents.length === 0) return null;
  const wordFor = (state: string): string => {
    const known = INCIDENT_STATES.find((each) => each === state);
    return known ? t(`state.${known}`) : state;
  };
  return (
    <Disclosure summary={t("title", { count: incidents.length })}>
      <ul className="space-y-2">
        {incidents.map(({ state, error, lastSeenAt }, position) => (
          <li key={position} className="space-y-1">
            <p className="flex items-center gap-2 text-xs text-muted">
              <Badge>{wordFor(state)}</Badge>
              {lastSeenAt && <Time at={lastSeenAt} />}
            </p>
            <p className="font-mono text-xs wrap-anywhere whitespace-pre-wrap">{error}</p>
          </li>
        ))}
      </ul>
      {incidents.some(({ state }) => state === "closed") && <p className="text-xs text-muted">{t("closed")}</p>}
    </Disclosure>
  );
}
