import { Minus } from "lucide-react";
import { useTranslations } from "next-intl";
import { STATE_LOOKS, lookOf, type Look } from "@/components/periods/state-look";
import { useLookWord } from "@/components/periods/use-look-word";
import type { TileLook } from "@/lib/protocol/wall";

export const TILE_LOOKS: Record<TileLook, Omit<Look, "word">> = {
  ...STATE_LOOKS,
  failed: lookOf({ state: "stopped_at_input", reason: "failed" }, true),
  start_refused: lookOf({ state: "not_started", reason: "start_refused" }, true),
  reported: lookOf({ state: "ok", reason: "reported" }, true),
  unconfirmed: lookOf({ state: "ok", reason: "reported" }, false),
  no_runs: { tone: "tone-gray", icon: Minus, hollow: true },
};

export function useTileWord(): (kind: TileLook) => string {
  const t = useTranslations("states");
  const lookWord = useLookWord();
  return (kind) => (kind === "no_runs" ? t("noRunsYet") : lookWord(kind));
}
