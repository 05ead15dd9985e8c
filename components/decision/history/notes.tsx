import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useHasRole } from "@/components/shell/reader";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { FailureNotice } from "@/components/ui/failure-notice";
import { Form, type FormValues } from "@/components/ui/form";
import { LinkedText } from "@/components/ui/linked-text";
import { Byline } from "@/components/ui/time";
import { useAction } from "@/components/ui/use-action";

export function Notes(): ReactNode {
  const t = useTranslations("history.notes");
  const { job, period, notes } = useDecisionPage().decision;
  const canWrite = useHasRole("responder");
  const { run, busy, failure } = useAction();

  async function add({ text }: FormValues, form: HTMLFormElement): Promise<void> {
    const added = await run(() => callApi("POST", "/notes", { job, period, text }));
    // The person may have typed on while it was being sent.
    if (added && new FormData(form).get("text") === text) form.reset();
  }

  if (!canWrite && notes.length === 0) return null;
  return (
    <Card title={t("title")}>
      <div className="space-y-3">
        {notes.map(({ text, by, at }, index) => (
          <p key={index} className="border-l-2 border-line pl-3 text-sm *:block">
            <LinkedText text={text} />
            <Byline name={by.name} at={at} />
          </p>
        ))}
        {canWrite && (
          <Form className="flex items-start gap-2" onSubmit={add}>
            <textarea
              name="text"
              aria-label={t("label")}
              placeholder={t("label")}
              rows={1}
              maxLength={2000}
              required
              className="control field-sizing-content"
            />
            <Button type="submit" busy={busy}>
              {t("add")}
            </Button>
          </Form>
        )}
        <FailureNotice failure={failure} />
      </div>
    </Card>
  );
}
