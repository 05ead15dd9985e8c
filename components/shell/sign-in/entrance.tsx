import { clsx } from "clsx";
import { KeyRound } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Logo } from "@/components/shell/logo";
import { LanguageSwitch } from "@/components/shell/preference-switch";
import { Button } from "@/components/ui/button";
import { callApi, type ApiFailure } from "@/components/ui/call-api";
import { PANEL } from "@/components/ui/card";
import { FailureNotice, Notice } from "@/components/ui/notice";
import { PageTitle } from "@/components/ui/page-heading";
import { useAction } from "@/components/ui/use-api";

/** The frame of the pages that a person sees before they are signed in. */
export function Entrance({ title, lead, children }: { title: string; lead: string; children: ReactNode }): ReactNode {
  return (
    <main className="mx-auto flex min-h-dvh max-w-md flex-col items-center justify-center gap-6 px-4 py-10">
      <PageTitle>{title}</PageTitle>
      <Logo />
      <div className={clsx(PANEL, "w-full space-y-5 p-6")}>
        <div>
          <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
          <p className="mt-1 text-sm text-muted">{lead}</p>
        </div>
        {children}
      </div>
      <LanguageSwitch hideLabel />
    </main>
  );
}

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

/** Stands above a password form. */
export function SignOnButton({ name, next }: { name: string | null; next: string }): ReactNode {
  const t = useTranslations("access.signOn");
  const { run, busy, failure } = useAction({ refresh: false });

  async function leave(): Promise<void> {
    location.assign((await callApi<{ url: string }>("POST", "/single-sign-on", { next })).url);
  }

  return (
    <div className="space-y-4">
      <Button variant="primary" size="large" className="w-full" busy={busy} onClick={() => run(leave)}>
        {!busy && <KeyRound />}
        {name ? t("named", { name }) : t("unnamed")}
      </Button>
      {failure?.code === "unavailable" ? (
        <Notice role="alert" tone="tone-red" title={t("unreachable")} />
      ) : (
        <EntranceFailure failure={failure} />
      )}
      <p className="flex items-center gap-3 text-xs text-muted before:h-px before:flex-1 before:bg-line after:h-px after:flex-1 after:bg-line">
        {t("or")}
      </p>
    </div>
  );
}
