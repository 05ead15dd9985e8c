"use client";

import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { NeedsRole } from "@/components/shell/needs-role";
import { PageTitle } from "@/components/shell/page-title";
import { PageHeading } from "@/components/ui/page-heading";
import type { TokenView, UserView } from "@/lib/access/views";
import { People } from "./people";
import { type Secret, SecretDialog } from "./secret-dialog";
import { Tokens } from "./tokens";

export function SettingsScreen({ users, tokens }: { users: UserView[]; tokens: TokenView[] }): ReactNode {
  const t = useTranslations("settings");
  const [secret, setSecret] = useState<Secret>();
  return (
    <div className="max-w-4xl space-y-4">
      <PageTitle>{t("title")}</PageTitle>
      <PageHeading title={t("title")} lead={t("lead")} />
      <NeedsRole role="admin">
        <People users={users} reveal={setSecret} />
        <Tokens tokens={tokens} users={users} reveal={setSecret} />
      </NeedsRole>
      {secret && <SecretDialog secret={secret} onClose={() => setSecret(undefined)} />}
    </div>
  );
}
