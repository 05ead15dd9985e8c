import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import type { TokenView, UserView } from "@/lib/protocol/access";

export function LockedBadge(): ReactNode {
  return <Badge tone="tone-amber">{useTranslations("restore")("locked")}</Badge>;
}

export function AccessReview({ users, tokens }: { users: UserView[]; tokens: TokenView[] }): ReactNode {
  const t = useTranslations("restore");
  const lockedIn = (rows: { locked: boolean }[]): number => rows.filter(({ locked }) => locked).length;
  const counts = { people: lockedIn(users), tokens: lockedIn(tokens) };
  if (counts.people + counts.tokens === 0) return null;
  const dialog = (
    <FormDialog
      trigger={<Button variant="primary">{t("review.open")}</Button>}
      title={t("review.question", counts)}
      description={t("review.description")}
      submitLabel={t("review.submit")}
      onSubmit={() => callApi("POST", "/access-review", {})}
    />
  );
  return (
    <Notice tone="tone-amber" title={t("access.title")} actions={dialog}>
      {t("review.steps")}
    </Notice>
  );
}
