import { ChevronRight } from "lucide-react";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { AssistantBadge } from "@/components/periods/assistant-badge";
import { useEntryDetails, useEntryAction } from "@/components/periods/history-words";
import { EntryPlanLink } from "@/components/periods/plan-links";
import { useStageName } from "@/components/periods/stages";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { withQuery } from "@/components/ui/call-api";
import { Link } from "@/components/ui/link";
import { TableHead } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { ROLES } from "@/lib/protocol/access";
import type { AuditEntryView } from "@/lib/protocol/audit";
import { decisionPath, jobPath } from "@/lib/protocol/links";
import { FIXED_ITEMS } from "@/lib/rules/decision/types";

/** As in a period's history, but with no job at hand, and for entries about people, tokens and channels too. */
function useAuditDetails(): (entry: AuditEntryView) => string {
  const t = useTranslations();
  const stageName = useStageName();
  const details = useEntryDetails((item) => {
    const fixed = FIXED_ITEMS.find((kind) => kind === item);
    if (fixed) return t(`checklist.item.${fixed}.question`, { period: t("checklist.thisPeriod") });
    const [, kind, name = ""] = /^(done|rest_done|vanished|items):(.*)/.exec(item) ?? [];
    const stage = stageName(name);
    if (kind === "rest_done" || kind === "vanished" || kind === "items")
      return t(`checklist.item.${kind}.question`, { stage });
    return kind ? t("audit.stageDone", { stage }) : item;
  });
  const roleName = (value: unknown): string | undefined => {
    const role = ROLES.find((known) => known === value);
    return role && t(`common.role.${role}`);
  };

  return (entry) => {
    const { action, detail } = entry;
    if (action === "audit.exported") return String(detail.format).toUpperCase();
    const more = action.startsWith("user.")
      ? [detail.role, detail.from, detail.to].map(roleName).filter(Boolean).join(" → ")
      : details(entry);
    // A channel's name is among the details already.
    const name = "channelId" in detail ? null : detail.name;
    return [name, detail.email, more].filter((part) => part && typeof part === "string").join(" · ");
  };
}

const COLUMNS = ["at", "what", "where", "entry"] as const;

function AuditRow({ entry }: { entry: AuditEntryView }): ReactNode {
  const t = useTranslations();
  const action = useEntryAction()(entry);
  const details = useAuditDetails()(entry);
  const [open, setOpen] = useState(false);
  const { id, at, actor, job, period, detail } = entry;
  return (
    <tr className="align-baseline">
      <td className="whitespace-nowrap text-muted max-lg:text-xs lg:w-0">
        <Time at={at} withSeconds />
      </td>
      <td className="wrap-anywhere max-lg:order-1 max-lg:w-full">
        <p>
          <span className="font-medium">{actor.name}</span> {action}{" "}
          {detail.selfSigned === true && <Badge tone="tone-amber">{t("shift.selfSigned")}</Badge>}{" "}
          {actor.tokenId && <Badge hollow>{t("audit.viaToken")}</Badge>}
          {actor.kind === "job" && <Badge hollow>{t("audit.jobToken")}</Badge>}
          {actor.kind === "assistant" && <AssistantBadge />}
        </p>
        <p className="text-muted">
          {details} <EntryPlanLink planId={detail.planId} />
        </p>
        {open && (
          <pre className="mt-2 rounded-md bg-sunken p-3 text-xs whitespace-pre-wrap">
            {JSON.stringify(entry, null, 2)}
          </pre>
        )}
      </td>
      <td className="wrap-anywhere max-lg:order-2 lg:w-1/4">
        {typeof detail.shiftId === "string" && (
          <Link href={withQuery("/shift", { id: detail.shiftId })} className="link">
            {t("shift.title")}
          </Link>
        )}
        {job && (
          <Link href={period ? decisionPath(job, period) : jobPath(job)} className="link">
            {period ? `${job} · ${period}` : job}
          </Link>
        )}
      </td>
      <td className="whitespace-nowrap max-lg:ml-auto lg:w-0">
        <Button
          variant="quiet"
          size="small"
          className="group -my-1 -ml-2"
          aria-label={t("audit.showEntry", { id: String(id) })}
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          {id}
          <ChevronRight className="size-3.5 group-aria-expanded:rotate-90" />
        </Button>
      </td>
    </tr>
  );
}

export function AuditTable({ entries }: { entries: AuditEntryView[] }): ReactNode {
  const t = useTranslations("audit.column");
  return (
    <table className="data-table stacked">
      <TableHead headings={COLUMNS.map((column) => t(column))} />
      <tbody>
        {entries.map((entry) => (
          <AuditRow key={entry.id} entry={entry} />
        ))}
      </tbody>
    </table>
  );
}
