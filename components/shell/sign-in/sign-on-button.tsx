import { KeyRound } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-action";
import { EntranceFailure } from "./entrance-failure";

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
