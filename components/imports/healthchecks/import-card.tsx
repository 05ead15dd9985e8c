import { Check } from "lucide-react";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { Button, buttonClass } from "@/components/ui/button";
import { callApi, withQuery } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { FailureNotice } from "@/components/ui/failure-notice";
import { TextArea, TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-action";
import type { ChecksImported } from "@/lib/connectors/healthchecks/views";
import { CheckList } from "./check-list";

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
          // Choosing the same file again, once it is mended, must count as a change.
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
        <FailureNotice failure={failure} title={failure?.code === "bad_input" ? t("refused") : undefined} />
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
