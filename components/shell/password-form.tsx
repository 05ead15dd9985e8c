import { Check } from "lucide-react";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { ApiFailure, callApi } from "@/components/ui/call-api";
import { DialogFoot } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/fields";
import { Form, type FormValues } from "@/components/ui/form";
import { FailureNotice, Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-api";
import { fieldError } from "@/lib/base/errors";
import { accessError } from "@/lib/i18n/en/access-errors";
import { SHORTEST_PASSWORD } from "@/lib/protocol/access";

/** The content of a dialog. It stays open to say that the change was made, because no page shows that. */
export function PasswordForm(): ReactNode {
  const t = useTranslations("account.password");
  const access = useTranslations("access");
  const { run, busy, failure } = useAction({ refresh: false });
  const [changed, setChanged] = useState(false);

  async function change({ repeated, ...passwords }: FormValues): Promise<void> {
    if (repeated !== passwords.newPassword)
      throw new ApiFailure("bad_input", "", [fieldError("repeated", accessError("passwordsDiffer"))]);
    await callApi("POST", "/me/password", passwords);
    setChanged(true);
  }

  if (changed) {
    return (
      <div className="space-y-4">
        <Notice role="status" tone="tone-green" icon={Check}>
          {t("changed")}
        </Notice>
        <DialogFoot leave={t("close")} />
      </div>
    );
  }
  return (
    <Form className="space-y-4" onSubmit={(values) => run(() => change(values))}>
      <TextField label={t("current")} name="currentPassword" type="password" autoComplete="current-password" required />
      <TextField
        label={t("new")}
        hint={access("passwordHint", { length: SHORTEST_PASSWORD })}
        name="newPassword"
        type="password"
        autoComplete="new-password"
        required
      />
      <TextField label={t("repeated")} name="repeated" type="password" autoComplete="new-password" required />
      <FailureNotice failure={failure} />
      <DialogFoot>
        <Button type="submit" variant="primary" busy={busy}>
          {t("title")}
        </Button>
      </DialogFoot>
    </Form>
  );
}
