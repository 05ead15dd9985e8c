import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { ApiFailure } from "@/components/ui/call-api";
import { FailureNotice } from "@/components/ui/failure-notice";
import { Notice } from "@/components/ui/notice";

/** Why someone was not let in, and what they can do about it. */
export function EntranceFailure({ failure }: { failure: ApiFailure | null }): ReactNode {
  const t = useTranslations("access");
  if (failure?.code === "too_many") {
    return (
      <Notice role="alert" tone="tone-red" title={t("tooMany.title")}>
        {t("tooMany.body")}
      </Notice>
    );
  }
  if (failure?.code === "unauthenticated") return <Notice role="alert" tone="tone-red" title={t("signIn.wrong")} />;
  return <FailureNotice failure={failure} />;
}
