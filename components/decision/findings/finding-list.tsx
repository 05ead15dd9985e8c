import { Check, CircleHelp, History, Minus, TriangleAlert } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useStageName } from "@/components/periods/stages";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Mono } from "@/components/ui/facts";
import { Byline, Time } from "@/components/ui/time";
import { useStatement } from "@/components/ui/use-statement";
import type { Finding } from "@/lib/rules/decision/findings";
import { moveAdvice, hostFindings, type HostFinding } from "./host-findings";

const LOOKS = {
  settled: { tone: "tone-blue", icon: Check },
  missing: { tone: "tone-gray", icon: Minus },
  wrong: { tone: "tone-red", icon: TriangleAlert },
  changed: { tone: "tone-amber", icon: TriangleAlert },
  unknown: { tone: "tone-amber", icon: CircleHelp },
  lapsed: { tone: "tone-gray", icon: History, hollow: true },
} as const;

function lookOf({ probe, result, bytes, rows }: Finding): keyof typeof LOOKS {
  if (result === "cannot_tell") return "unknown";
  if (result === "differs") return probe === "input" ? "changed" : "wrong";
  if (probe === "process") return result === "found" ? "wrong" : "settled";
  if (result === "found") return bytes === 0 || rows === 0 ? "changed" : "settled";
  return probe === "artifact" || probe === "check" ? "missing" : "wrong";
}

type Glanced = Finding & { lapsed?: boolean };

function FindingBadge({ finding }: { finding: Glanced }): ReactNode {
  const t = useTranslations("probes");
  const words = t(`finding.${finding.probe}.${finding.result}`);
  return (
    <Badge {...LOOKS[finding.lapsed ? "lapsed" : lookOf(finding)]}>
      {finding.lapsed ? t("lapsedFinding", { finding: words }) : words}
    </Badge>
  );
}

function Measures({ finding }: { finding: HostFinding }): ReactNode {
  const t = useTranslations();
  const { location, runId, rows, bytes, modifiedAt, sha256, bootedAt, pids = [] } = finding;
  return (
    <p className="flex flex-wrap items-baseline gap-x-2.5 text-xs text-muted empty:hidden">
      {location && <Mono>{location}</Mono>}
      {runId && <Mono>{runId}</Mono>}
      {pids.length > 0 && <span>PID {pids.join(", ")}</span>}
      {rows !== undefined && <span>{t("decision.value.rows", { count: rows })}</span>}
      {bytes !== undefined && <span>{t("probes.bytes", { count: bytes })}</span>}
      {modifiedAt && <span>{t.rich("decision.value.modified", { time: () => <Time at={modifiedAt} /> })}</span>}
      {sha256 && <span title={sha256}>SHA-256 {sha256.slice(0, 12)}…</span>}
      {bootedAt && <span>{t.rich("probes.booted", { time: () => <Time at={bootedAt} /> })}</span>}
    </p>
  );
}

/** `withStage` is for findings that do not stand under their stage's own question. */
export function FindingList({ findings, withStage }: { findings: HostFinding[]; withStage?: boolean }): ReactNode {
  const t = useTranslations("probes");
  const stageName = useStageName();
  const say = useStatement();
  if (findings.length === 0) return null;
  return (
    <ul aria-label={t("findings")} className="divide-y divide-line rounded-lg border border-line text-sm">
      {findings.map((finding, index) => (
        <li key={index} className="space-y-1 px-3 py-2 wrap-anywhere">
          <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
            {withStage && finding.stage && <span className="font-medium">{stageName(finding.stage)}</span>}
            <FindingBadge finding={finding} />
            <span className="min-w-0 sm:ml-auto">
              <Byline name={finding.agent} at={finding.at} />
            </span>
          </p>
          {finding.detail && <p>{say(finding.detailStatement ?? finding.detail)}</p>}
          <Measures finding={finding} />
        </li>
      ))}
    </ul>
  );
}

/** What the host saw, at a glance, under a question that is folded. */
export function FindingSummary({ findings }: { findings: Glanced[] }): ReactNode {
  const kinds = new Map(findings.map((each) => [`${each.probe} ${each.result} ${each.lapsed}`, each]));
  return [...kinds].map(([kind, finding]) => <FindingBadge key={kind} finding={finding} />);
}

/** The findings that no question of this stop asks about, and whether the host is to blame. */
export function HostCard(): ReactNode {
  const t = useTranslations("probes");
  const { decision, source } = useDecisionPage();
  const asked = decision.checklist.map(({ item }) => item);
  const others = hostFindings(decision.probes).filter(({ item }) => !item || !asked.includes(item));
  const advice = moveAdvice(decision);
  // A host that was off is said above the checklist, and a source's job has no host of ours.
  if ((advice === "mayHelp" || source) && others.length === 0) return null;
  return (
    <Card title={t("host")}>
      <div className="space-y-2.5">
        {advice !== "mayHelp" && <p className="text-sm text-muted">{t(`move.${advice}`)}</p>}
        <FindingList withStage findings={others} />
      </div>
    </Card>
  );
}
