import { clsx } from "clsx";
import { TriangleAlert } from "lucide-react";
import { useTranslations } from "next-intl";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import type { KindHealth } from "@/lib/protocol/health";
import { useLive } from "./live";

type Trouble = "lost" | "signed_out" | "watcher";

/** Why the page may no longer be true, if there is a reason. */
export function useTrouble(): Trouble | null {
  const { status, watcher } = useLive();
  if (status === "lost" || status === "signed_out") return status;
  return watcher && !watcher.fresh ? "watcher" : null;
}

export function TroubleBanner(): ReactNode {
  const t = useTranslations("common.live");
  const trouble = useTrouble();
  const catchingUp = useLive().watcher?.catchingUp;
  const tOutage = useTranslations("outage.catchingUp");
  if (!trouble) return null;
  return (
    <div
      role="alert"
      className="sticky top-0 z-30 flex justify-center gap-2 bg-red-700 px-4 py-2.5 font-medium text-white print:hidden"
    >
      <TriangleAlert className="mt-0.5" />
      <p>
        {trouble === "watcher" && catchingUp ? tOutage("banner", { ...catchingUp }) : t(trouble)}{" "}
        {trouble === "signed_out" && (
          <button type="button" className="underline" onClick={() => location.reload()}>
            {t("signInAgain")}
          </button>
        )}
      </p>
    </div>
  );
}

export function LiveDot(): ReactNode {
  const t = useTranslations("common.live");
  const { status } = useLive();
  const word = useTrouble() ? "notLive" : status === "live" ? "live" : "connecting";
  const tone = { live: "tone-blue", connecting: "tone-gray", notLive: "tone-red" }[word];
  return (
    <span data-live={status} className="flex items-center gap-1.5 px-2 text-xs text-muted">
      <span className={clsx("size-1.5 rounded-full bg-tone", tone)} />
      {t(word)}
    </span>
  );
}

/** Names the kinds of part that have this status: "Channel, Agent". Empty where none has. */
export function useKindList(health: KindHealth[], status: KindHealth["status"]): string {
  const t = useTranslations();
  return health
    .filter((part) => part.status === status && !part.missing)
    .map(({ kind }) => t(`health.kind.${kind}`))
    .join(t("common.listSeparator"));
}

export function FaultSign(): ReactNode {
  const t = useTranslations("health");
  const kinds = useKindList(useLive().health, "error");
  const onHealthPage = usePathname() === "/health";
  if (!kinds) return null;
  return (
    <div
      role="status"
      data-fault
      className="tone-red flex justify-center gap-2 border-b border-tone/20 bg-tone-soft px-4 py-1.5 text-sm font-medium text-tone print:hidden"
    >
      <TriangleAlert className="mt-0.5" />
      <p>
        {t("sign", { kinds })}
        {!onHealthPage && (
          <Link href="/health" className="ml-3 whitespace-nowrap underline">
            {t("see")}
          </Link>
        )}
      </p>
    </div>
  );
}
