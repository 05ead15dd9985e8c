import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useItemWords } from "@/components/decision/use-item-words";
import { AssistantBadge } from "@/components/periods/assistant-badge";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useEntryAction, useEntryDetails } from "@/components/periods/history-words";
import { EntryPlanLink } from "@/components/periods/plan-links";
import { useHasRole } from "@/components/shell/current-user";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { ShortList } from "@/components/ui/disclosure";
import { Form, type FormValues } from "@/components/ui/form";
import { LinkedText } from "@/components/ui/linked-text";
import { FailureNotice } from "@/components/ui/notice";
import { Byline, Time } from "@/components/ui/time";
import { useAction } from "@/components/ui/use-api";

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

export function History(): ReactNode {
  const t = useTranslations("history");
  const wordsOf = useItemWords();
  const action = useEntryAction();
  const details = useEntryDetails((item) => wordsOf(item).question);
  const { history } = useDecisionPage();
  return (
    <Card title={t("title")}>
      {history.length === 0 && <p className="text-sm text-muted">{t("empty")}</p>}
      <ShortList items={history} shown={8} className="space-y-2.5 text-sm">
        {(entry) => (
          <li key={entry.id} className="flex flex-wrap justify-between gap-x-4">
            <span className="min-w-0">
              <span className="font-medium">{entry.actor.name}</span> {action(entry)}{" "}
              {entry.actor.kind === "assistant" && <AssistantBadge />}
            </span>
            <span className="text-xs/5 text-muted">
              <Time at={entry.at} withSeconds />
            </span>
            <span className="w-full text-muted">
              {details(entry)} <EntryPlanLink planId={entry.detail.planId} />
            </span>
          </li>
        )}
      </ShortList>
    </Card>
  );
}
