import { Minus } from "lucide-react";
import { useTranslations } from "next-intl";
import { type Look, STATE_LOOKS, lookOf } from "@/components/state/state-look";
import type { TileKind } from "@/lib/wall/views";

export const TILE_LOOKS: Record<TileKind, Omit<Look, "word">> = {
  ...STATE_LOOKS,
  reported: lookOf({ state: "ok", reason: "reported" }, true),
  unconfirmed: lookOf({ state: "ok", reason: "reported" }, false),
  no_runs: { tone: "tone-gray", icon: Minus, hollow: true },
};

export function useTileWord(): (kind: TileKind) => string {
  const t = useTranslations("states");
  return (kind) => (kind === "no_runs" ? t("noRunsYet") : t(`state.${kind}`));
}
