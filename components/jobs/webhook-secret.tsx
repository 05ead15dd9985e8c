import { KeyRound } from "lucide-react";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { SecretDialog } from "@/components/settings/secret-dialog";
import { useHasRole } from "@/components/shell/current-user";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import type { JobView } from "@/lib/protocol/jobs";
import { jobPath } from "@/lib/protocol/links";

export function WebhookSecret({ job }: { job: JobView }): ReactNode {
  const t = useTranslations("jobForm.webhook.secret");
  const isAdmin = useHasRole("admin");
  const [secret, setSecret] = useState<string>();
  const standing = job.webhookSecretSet ? "set" : "missing";

  async function make(): Promise<void> {
    setSecret((await callApi<{ secret: string }>("POST", `${jobPath(job.name)}/webhook-secret`, {})).secret);
  }

  const dialog = (
    <FormDialog
      danger={job.webhookSecretSet}
      trigger={<Button>{t(`${standing}.open`)}</Button>}
      title={t(`${standing}.title`)}
      description={t(`${standing}.description`)}
      onSubmit={make}
    />
  );
  return (
    <>
      <Notice tone={job.webhookSecretSet ? "tone-gray" : "tone-amber"} icon={KeyRound} actions={isAdmin && dialog}>
        {t(`${standing}.notice`)}
      </Notice>
      {secret && (
        <SecretDialog secret={{ kind: "webhook", name: job.name, text: secret }} onClose={() => setSecret(undefined)} />
      )}
    </>
  );
}
