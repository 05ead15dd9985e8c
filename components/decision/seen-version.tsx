import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { useDecisionPage } from "./decision-context";
import { useSentence } from "./use-sentence";

interface SeenVersion {
  outdated: boolean;
  catchUp: () => void;
}

/** The page updates behind an open dialog. Its act must not pass as one on facts that the person has not seen. */
export function useSeenVersion(): SeenVersion {
  const { version } = useDecisionPage().decision;
  const [seen, setSeen] = useState(version);
  return { outdated: seen !== version, catchUp: () => setSeen(version) };
}

export function OutdatedNotice({ outdated, catchUp }: SeenVersion): ReactNode {
  const t = useTranslations("ways.outdated");
  const sentence = useSentence();
  if (!outdated) return null;
  return (
    <Notice role="alert" tone="tone-amber" title={t("title")} actions={<Button onClick={catchUp}>{t("seen")}</Button>}>
      {sentence}
    </Notice>
  );
}
