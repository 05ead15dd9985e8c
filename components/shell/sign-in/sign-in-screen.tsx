"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { TextField } from "@/components/ui/fields";
import { Form, type FormValues } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-api";
import type { SignOnView, SignOnRefusal } from "@/lib/protocol/access";
import { Entrance, EntranceFailure, SignOnButton } from "./entrance";

interface Props {
  next: string;
  needsSetup: boolean;
  accessLocked: boolean;
  signOn: SignOnView | null;
  refusal: SignOnRefusal | null;
}

export function SignInScreen({ next, needsSetup, accessLocked, signOn, refusal }: Props): ReactNode {
  const t = useTranslations("access");
  const restore = useTranslations("restore.access");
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
      {accessLocked && !needsSetup && (
        <Notice tone="tone-amber" title={restore("title")}>
          <p>{restore.rich("signIn", { code: (words) => <code className="whitespace-nowrap">{words}</code> })}</p>
        </Notice>
      )}
      {refusal && !failure && (
        <Notice role="alert" tone="tone-red" title={t("signOn.refused")}>
          {t(`signOn.${refusal}`)}
        </Notice>
      )}
      {signOn && <SignOnButton name={signOn.name} next={next} />}
      <Form className="space-y-4" onSubmit={(values) => run(() => signIn(values))}>
        <TextField label={t("email")} name="email" type="email" autoComplete="username" required />
        <TextField label={t("password")} name="password" type="password" autoComplete="current-password" required />
        <EntranceFailure failure={failure} />
        <Button type="submit" variant={signOn ? "plain" : "primary"} size="large" className="w-full" busy={busy}>
          {t("signIn.title")}
        </Button>
      </Form>
      <p className="text-xs text-muted">{t("signIn.forgot")}</p>
    </Entrance>
  );
}
