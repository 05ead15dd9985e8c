import { clsx } from "clsx";
import { RefreshCw, History, LoaderCircle, RadioOff, ScanSearch } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useHasRole } from "@/components/shell/current-user";
import { ActionButton } from "@/components/ui/action-button";
import { callApi } from "@/components/ui/call-api";
import { Ago } from "@/components/ui/time";

export function CheckAgain(): ReactNode {
  const t = useTranslations("probes");
  const { job, period } = useDecisionPage().decision;
  if (!useHasRole("responder")) return null;
  return (
    <ActionButton size="small" action={() => callApi("POST", "/probe-requests", { job, period })}>
      <RefreshCw className="size-3.5" />
      {t("checkAgain")}
    </ActionButton>
  );
}

const ICONS = {
  checked: ScanSearch,
  lapsed: History,
  waiting: LoaderCircle,
  waitingAgain: LoaderCircle,
  noAgent: RadioOff,
  agentAway: RadioOff,
};

/** Whether the host has been looked at, and how lately. */
export function ProbeStatus(): ReactNode {
  const t = useTranslations("probes.status");
  const { decision, job, source } = useDecisionPage();
  const { reports, waiting } = decision.probes;
  const latest = reports.toSorted((a, b) => a.at.localeCompare(b.at)).at(-1);

  function standing(): keyof typeof ICONS {
    if (latest && !waiting) return latest.lapsed ? "lapsed" : "checked";
    if (job.agent?.online) return latest ? "waitingAgain" : "waiting";
    return latest ? "agentAway" : "noAgent";
  }

  const status = standing();
  // A source's job has no host of ours, and its source shows the evidence.
  if (source && status === "noAgent") return null;
  const Icon = ICONS[status];
  const doubtful = status === "lapsed" || status === "agentAway";
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5 border-t border-line bg-canvas px-4 py-1.5">
      <p
        data-probes={status}
        className={clsx("flex min-w-0 flex-1 basis-40 gap-2 text-sm", doubtful ? "tone-amber text-tone" : "text-muted")}
      >
        <Icon className={clsx("mt-0.5", Icon === LoaderCircle && "animate-spin")} />
        <span aria-live="polite" className="min-w-0">
          {t.rich(status, {
            agent: (waiting ? job.agent?.name : latest?.agent) ?? "",
            ago: () =>
              latest && (
                <span aria-live="off">
                  <Ago at={latest.at} />
                </span>
              ),
          })}
        </span>
      </p>
      {latest && <CheckAgain />}
    </div>
  );
}
