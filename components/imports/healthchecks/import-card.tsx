import { TriangleAlert, Check } from "lucide-react";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { ScheduleWords } from "@/components/jobs/schedule-words";
import { Badge } from "@/components/ui/badge";
import { Button, buttonClass } from "@/components/ui/button";
import { ApiFailure, callApi, withQuery } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { ShortList } from "@/components/ui/disclosure";
import { TextArea, TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { FailureNotice, Notice } from "@/components/ui/notice";
import { useDuration } from "@/components/ui/time";
import { useAction } from "@/components/ui/use-api";
import { fieldError } from "@/lib/base/errors";
import { statements } from "@/lib/base/statement";
import type { CheckRow, ChecksImported } from "@/lib/connectors/healthchecks/views";
import { importErrors } from "@/lib/i18n/en/import-errors";

const say = statements("importErrors.healthchecks", importErrors.healthchecks);

const SHOWN = 20;

/** Those that lose something come first. */
function CheckList({ checks }: { checks: CheckRow[] }): ReactNode {
  const t = useTranslations("pings");
  const duration = useDuration();
  const rows = checks.map((check, at) => ({ ...check, at })).sort((a, b) => b.notes.length - a.notes.length);
  return (
    <ShortList items={rows} shown={SHOWN} className="divide-y divide-line border-y border-line empty:hidden">
      {({ at, job, slug, action, schedule, graceSeconds, notes }) => (
        <li key={at} className="space-y-1 py-2.5 text-sm">
          <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
            <span className="min-w-0 font-medium wrap-anywhere">{job}</span>
            {slug && slug !== job && <code className="min-w-0 text-xs wrap-anywhere text-muted">{slug}</code>}
            <Badge tone={action === "known" ? "tone-gray" : "tone-blue"}>{t(`list.action.${action}`)}</Badge>
          </div>
          <p className="text-muted">
            <ScheduleWords schedule={schedule} /> · {t("list.grace", { duration: duration(graceSeconds) })}
          </p>
          {notes.map(({ code }) => (
            <p key={code} className="tone-amber flex gap-1.5">
              <TriangleAlert className="mt-0.5 text-tone" />
              {t(`note.${code}`)}
            </p>
          ))}
        </li>
      )}
    </ShortList>
  );
}

/** The list is no form, so each error says where in it the fault is. */
function ListFailure({ failure: { code, detail, errors } }: { failure: ApiFailure }): ReactNode {
  const t = useTranslations();
  const placed = errors.map((error) => {
    const [, index, field = ""] = /^checks\.(\d+)(?:\.(.+))?$/.exec(error.path) ?? [];
    if (!index) return error;
    const values = { number: String(Number(index) + 1), field, cause: error.statement };
    return fieldError(error.path, say(field ? "inField" : "inCheck", values));
  });
  const title = code === "bad_input" ? t("pings.list.refused") : undefined;
  return <FailureNotice failure={new ApiFailure(code, detail, placed)} title={title} />;
}

const SAVE_THE_LIST = 'curl -H "X-Api-Key: $KEY" https://healthchecks.io/api/v3/checks/ > checks.json';

/** What was sent is kept with its answer, so that the import takes exactly what the preview showed. */
interface Sent {
  list: Blob;
  dryRun: boolean;
  answer: ChecksImported;
}

export function ImportCard(): ReactNode {
  const t = useTranslations("pings.list");
  const [sent, setSent] = useState<Sent>();
  const { run, busy, failure } = useAction({ refresh: false });

  function send(list: Blob, dryRun: boolean): void {
    if (dryRun) setSent(undefined);
    void run(async () => {
      const answer = await callApi<ChecksImported>("POST", withQuery("/imports/healthchecks", { dryRun }), list);
      setSent({ list, dryRun, answer });
    });
  }

  const count = sent ? sent.answer.added + sent.answer.linked : 0;
  return (
    <Card title={t("title")}>
      <div className="space-y-3">
        <p className="text-sm text-muted">{t("body")}</p>
        <CodeBlock label={t("command")} text={SAVE_THE_LIST} />
        <TextField
          label={t("file")}
          type="file"
          // Choosing the same file again, once it is fixed, must count as a change.
          onClick={(event) => (event.currentTarget.value = "")}
          onChange={({ target: { files } }) => files?.[0] && send(files[0], true)}
        />
        <Form
          className="space-y-3"
          onChange={() => setSent(undefined)}
          onSubmit={({ list = "" }) => send(new Blob([list]), true)}
        >
          <TextArea label={t("text")} name="list" required maxLength={undefined} spellCheck={false} />
          <Button type="submit" busy={busy && !sent}>
            {t("preview")}
          </Button>
        </Form>
        {failure && <ListFailure failure={failure} />}
        {sent && !sent.dryRun && (
          <Notice
            role="status"
            tone="tone-blue"
            icon={Check}
            title={t("done", { count })}
            actions={
              <Link href="/jobs" className={buttonClass()}>
                {t("toJobs")}
              </Link>
            }
          >
            {t("doneHint")}
          </Notice>
        )}
        {sent && (
          <div className="space-y-2 pt-2">
            <div className="flex flex-wrap items-center justify-between gap-2">
              <h3 className="font-semibold">{t("found", { count: sent.answer.checks.length })}</h3>
              {sent.dryRun && count > 0 && (
                <Button variant="primary" busy={busy} onClick={() => send(sent.list, false)}>
                  {t("submit", { count })}
                </Button>
              )}
              {sent.dryRun && count === 0 && (
                <p role="status" className="text-sm">
                  {t("nothingNew")}
                </p>
              )}
            </div>
            <CheckList checks={sent.answer.checks} />
            <p className="text-sm text-muted">{t("notCarried")}</p>
          </div>
        )}
      </div>
    </Card>
  );
}
