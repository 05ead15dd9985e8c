import { Activity, CircleDashed, TriangleAlert } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { useDuration, Ago } from "@/components/ui/time";
import { useStatement } from "@/components/ui/use-statement";
import type { PartHealth, Progress } from "@/lib/protocol/health";

/** Words how far a host's clock is from the server's. */
export function useClockGap(): (host: string, aheadSeconds: number) => string {
  const t = useTranslations("health.clock");
  const duration = useDuration();
  return (host, aheadSeconds) =>
    t(aheadSeconds > 0 ? "ahead" : "behind", { host, gap: duration(Math.abs(aheadSeconds)) });
}

// Blue, because green is kept for a period that is done.
const LOOKS = {
  ok: { tone: "tone-blue", icon: Activity },
  unknown: { tone: "tone-gray", icon: CircleDashed, hollow: true },
  error: { tone: "tone-red", icon: TriangleAlert },
} as const;

export function StatusBadge({ status }: Pick<PartHealth, "status">): ReactNode {
  const t = useTranslations("health");
  return <Badge {...LOOKS[status]}>{t(`status.${status}`)}</Badge>;
}

function ProgressLine({ done, total }: Progress): ReactNode {
  const words = useTranslations("outage.catchingUp")("progress", { done, total });
  return (
    <p className="mt-1.5 flex flex-wrap items-center gap-x-3 gap-y-1 text-sm tabular-nums">
      <span aria-hidden className="h-2 w-48 overflow-hidden rounded-full bg-line">
        <span className="block h-full bg-action" style={{ width: `${(100 * done) / Math.max(1, total)}%` }} />
      </span>
      {words}
    </p>
  );
}

export function PartRow({ part }: { part: PartHealth }): ReactNode {
  const { kind, name, status, at, cause, statement, clockAheadSeconds, catchingUp, judgingAgain } = part;
  const clockGap = useClockGap();
  const word = useStatement();
  const t = useTranslations("health");
  const tOutage = useTranslations("outage");
  const unrouted = kind === "channel" && name === null;
  const nameless = unrouted ? "unrouted" : kind === "clock" && name === null ? "serverClock" : null;
  return (
    <li data-part={kind} className="flex flex-wrap items-start gap-x-4 gap-y-1 px-4 py-3">
      <div className="sm:w-24">
        <StatusBadge status={status} />
      </div>
      <div className="min-w-0 flex-1 max-sm:order-last max-sm:basis-full">
        <h2 className="font-medium">
          {t(nameless ? `${nameless}.title` : `kind.${kind}`)}
          {name !== null && " · "}
          {kind === "source" && name !== null ? (
            <Link href="/settings/sources" className="link underline">
              {name}
            </Link>
          ) : (
            name
          )}
        </h2>
        {clockAheadSeconds && <p className="text-sm">{clockGap(name ?? "", clockAheadSeconds)}</p>}
        <p className="text-sm text-muted">
          {catchingUp ? tOutage("catchingUp.health") : t(nameless ? `${nameless}.body` : `meaning.${kind}.${status}`)}
        </p>
        {catchingUp && <ProgressLine {...catchingUp} />}
        {judgingAgain && <p className="mt-1 text-sm text-muted">{tOutage("judgingAgain")}</p>}
        {judgingAgain && <ProgressLine {...judgingAgain} />}
        {cause && status !== "ok" && <p className="mt-1 text-sm">{word(statement ?? cause)}</p>}
      </div>
      <p className="ml-auto pt-0.5 text-sm text-muted">
        {at ? t.rich("lastGood", { ago: () => <Ago at={at} /> }) : !unrouted && kind !== "clock" && t("noGoodSign")}
      </p>
    </li>
  );
}
