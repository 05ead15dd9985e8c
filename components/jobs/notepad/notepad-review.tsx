import { Check, CircleHelp, NotebookPen } from "lucide-react";
import { useTranslations } from "next-intl";
import { startTransition, useState, type ReactNode } from "react";
import { draftOf, inputOf } from "@/components/jobs/form/draft";
import { useHasRole } from "@/components/shell/current-user";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { CheckField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { FailureNotice, Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-api";
import type { JobView } from "@/lib/protocol/jobs";
import { jobPath } from "@/lib/protocol/links";

type Answers = NonNullable<JobView["notepadReview"]>;

const UNTICKED: Answers = {
  read_only: false,
  same_result: false,
  content_keyed: false,
  idempotency_key: false,
  queryable: false,
};
const QUESTIONS = Object.keys(UNTICKED) as (keyof Answers)[];

const LOOKS = {
  unanswered: { tone: "tone-gray", icon: CircleHelp },
  needed: { tone: "tone-amber", icon: NotebookPen },
  notNeeded: { tone: "tone-blue", icon: Check },
} as const;

function verdictOf(saved: Answers | null): keyof typeof LOOKS {
  if (!saved) return "unanswered";
  return QUESTIONS.every((question) => saved[question]) ? "notNeeded" : "needed";
}

export function NotepadReview({ job }: { job: JobView }): ReactNode {
  const t = useTranslations("notepad.review");
  const canEdit = useHasRole("responder");
  const [edits, setEdits] = useState<Partial<Answers>>({});
  const { run, busy, failure } = useAction();
  const answers = { ...UNTICKED, ...job.notepadReview, ...edits };
  const verdict = verdictOf(job.notepadReview);

  async function save(): Promise<void> {
    const definition = inputOf({ ...draftOf(job, "UTC"), notepadReview: answers }, job.since);
    if (await run(() => callApi("PUT", jobPath(job.name), definition))) startTransition(() => setEdits({}));
  }

  return (
    <Card title={t("title")}>
      <Form className="space-y-3" onSubmit={save}>
        <Notice role="status" {...LOOKS[verdict]} title={t(`${verdict}.title`)}>
          {t(`${verdict}.body`)}
        </Notice>
        {/* Saving a definition confirms the job, which these five answers must not do in passing. */}
        <fieldset disabled={!canEdit || !job.confirmed} className="space-y-1.5">
          <legend className="text-sm text-muted">{t(job.confirmed ? "lead" : "confirmFirst")}</legend>
          {QUESTIONS.map((question) => (
            <CheckField
              key={question}
              label={t(`question.${question}`)}
              checked={answers[question]}
              onChange={(event) => setEdits({ ...edits, [question]: event.target.checked })}
            />
          ))}
          {canEdit && (
            <Button type="submit" busy={busy} className="mt-1.5">
              {t("save")}
            </Button>
          )}
        </fieldset>
        <FailureNotice failure={failure} />
      </Form>
    </Card>
  );
}
