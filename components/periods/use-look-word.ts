import { useTranslations } from "next-intl";
import type { Look } from "./state-look";

export function useLookWord(): (word: Look["word"]) => string {
  const t = useTranslations("states");
  return (word) => {
    if (word === "failed") return t("reason.failed");
    return word === "start_refused" ? t("runStatus.refused") : t(`state.${word}`);
  };
}
