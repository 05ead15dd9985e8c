import { useTranslations } from "next-intl";
import type { Look } from "./state-look";

export function useLookWord(): (word: Look["word"]) => string {
  const t = useTranslations("states");
  return (word) => (word === "failed" ? t("reason.failed") : t(`state.${word}`));
}
