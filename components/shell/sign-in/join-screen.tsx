"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button, buttonClass } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { TextField } from "@/components/ui/fields";
import { Form, type FormValues } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { useAction } from "@/components/ui/use-api";
import { SHORTEST_PASSWORD, type InvitationView, type SignOnView } from "@/lib/protocol/access";
import { Entrance, EntranceFailure, SignOnButton } from "./entrance";

interface Props {
  token: string;
  invitation: InvitationView | null;
  signOn: SignOnView | null;
}

export function JoinScreen({ token, invitation, signOn }: Props): ReactNode {
  const t = useTranslations("access");
  const roleName = useTranslations("common.role");
  const { run, busy, failure } = useAction({ refresh: false });

  if (!invitation) {
    return (
      <Entrance title={t("deadLink.title")} lead={t("deadLink.lead")}>
        <Link href="/sign-in" className={`${buttonClass({ size: "large" })} w-full`}>
          {t("signIn.title")}
        </Link>
      </Entrance>
    );
  }

  async function join(values: FormValues): Promise<void> {
    await callApi("POST", "/invitations/accept", { ...values, token });
    location.replace("/");
  }

  const invited = invitation.kind === "invitation" ? invitation : null;
  const lead = invited ? t("invitation.lead", { name: invited.name, role: roleName(invited.role) }) : t("setup.lead");
  return (
    <Entrance title={t(invited && signOn ? "signIn.title" : `${invitation.kind}.title`)} lead={lead}>
      {invited && signOn && <SignOnButton name={signOn.name} next="/" />}
      <Form className="space-y-4" onSubmit={(values) => run(() => join(values))}>
        {invited ? (
          <TextField label={t("email")} type="email" autoComplete="username" value={invited.email} readOnly />
        ) : (
          <>
            <TextField label={t("name")} name="name" autoComplete="name" required />
            <TextField label={t("email")} name="email" type="email" autoComplete="username" required />
          </>
        )}
        <TextField
          label={t("password")}
          hint={t("passwordHint", { length: SHORTEST_PASSWORD })}
          name="password"
          type="password"
          autoComplete="new-password"
          minLength={SHORTEST_PASSWORD}
          required
        />
        <EntranceFailure failure={failure} />
        <Button
          type="submit"
          variant={invited && signOn ? "plain" : "primary"}
          size="large"
          className="w-full"
          busy={busy}
        >
          {t(`${invitation.kind}.submit`)}
        </Button>
      </Form>
    </Entrance>
  );
}
