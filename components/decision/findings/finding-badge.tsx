import { Check, CircleHelp, History, Minus, TriangleAlert } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Finding } from "@/lib/rules/decision/findings";
import type { Sighting } from "./sightings";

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

export function FindingBadge({ sighting }: { sighting: Sighting }): ReactNode {
  const t = useTranslations("probes");
  const words = t(`finding.${sighting.probe}.${sighting.result}`);
  return (
    <Badge {...LOOKS[sighting.lapsed ? "lapsed" : lookOf(sighting)]}>
      {sighting.lapsed ? t("lapsedFinding", { finding: words }) : words}
    </Badge>
  );
}
