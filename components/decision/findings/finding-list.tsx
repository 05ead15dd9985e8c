import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useStageName } from "@/components/periods/use-stage-name";
import { Mono } from "@/components/ui/facts";
import { Byline, Time } from "@/components/ui/time";
import { FindingBadge } from "./finding-badge";
import type { Sighting } from "./sightings";

function Measures({ sighting }: { sighting: Sighting }): ReactNode {
  const t = useTranslations();
  const { location, runId, rows, bytes, modifiedAt, sha256, bootedAt, pids = [] } = sighting;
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
export function FindingList({ sightings, withStage }: { sightings: Sighting[]; withStage?: boolean }): ReactNode {
  const t = useTranslations("probes");
  const stageName = useStageName();
  if (sightings.length === 0) return null;
  return (
    <ul aria-label={t("findings")} className="divide-y divide-line rounded-lg border border-line text-sm">
      {sightings.map((sighting, index) => (
        <li key={index} className="space-y-1 px-3 py-2 wrap-anywhere">
          <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
            {withStage && sighting.stage && <span className="font-medium">{stageName(sighting.stage)}</span>}
            <FindingBadge sighting={sighting} />
            <span className="min-w-0 sm:ml-auto">
              <Byline name={sighting.agent} at={sighting.at} />
            </span>
          </p>
          {sighting.detail && <p>{sighting.detail}</p>}
          <Measures sighting={sighting} />
        </li>
      ))}
    </ul>
  );
}

/** What the host saw, at a glance, under a question that is folded. */
export function FindingSummary({ sightings }: { sightings: Sighting[] }): ReactNode {
  const kinds = new Map(sightings.map((each) => [`${each.probe} ${each.result} ${each.lapsed}`, each]));
  return [...kinds].map(([kind, sighting]) => <FindingBadge key={kind} sighting={sighting} />);
}
