"use client";

import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { SecretDialog, type Secret } from "@/components/settings/secret-dialog";
import { SettingsFrame } from "@/components/settings/settings-frame";
import type { TokenView, UserView } from "@/lib/protocol/access";
import { AccessReview } from "./access-review";
import { People } from "./people";
import { Tokens } from "./tokens";

export function SettingsScreen({ users, tokens }: { users: UserView[]; tokens: TokenView[] }): ReactNode {
  const t = useTranslations("settings");
  const [secret, setSecret] = useState<Secret>();
  return (
    <SettingsFrame tab="people" lead={t("lead")}>
      <AccessReview users={users} tokens={tokens} />
      <People users={users} reveal={setSecret} />
      <Tokens tokens={tokens} users={users} reveal={setSecret} />
      {secret && <SecretDialog secret={secret} onClose={() => setSecret(undefined)} />}
    </SettingsFrame>
  );
}
