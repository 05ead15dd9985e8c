"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { Button } from "@/components/ui/button";
import { FailureNotice } from "@/components/ui/failure-notice";
import { TextField } from "@/components/ui/fields";
import { Form, type FormValues } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { Entrance } from "./entrance";

export function SignInScreen({ next, needsSetup }: { next: string; needsSetup: boolean }): ReactNode {
  const t = useTranslations("access");
  const { run, busy, failure } = useAction({ refresh: false });

  async function signIn(values: FormValues): Promise<void> {
    await callApi("POST", "/session", values);
    location.assign(next);
  }

  return (
    <Entrance title={t("signIn.title")} lead={t("signIn.lead")}>
      {needsSetup && (
        <Notice tone="tone-blue" title={t("signIn.noAdmin")}>
          {t("signIn.useSetupLink")}
        </Notice>
      )}
      <Form className="space-y-4" onSubmit={(values) => run(() => signIn(values))}>
        <TextField label={t("email")} name="email" type="email" autoComplete="username" required />
        <TextField label={t("password")} name="password" type="password" autoComplete="current-password" required />
        <FailureNotice failure={failure} title={failure?.code === "unauthenticated" ? t("signIn.wrong") : undefined} />
        <Button type="submit" variant="primary" size="large" className="w-full" busy={busy}>
          {t("signIn.title")}
        </Button>
      </Form>
      <p className="text-xs text-muted">{t("signIn.forgot")}</p>
    </Entrance>
  );
}
