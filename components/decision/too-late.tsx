import { useTranslations } from "next-intl";
import type { MouseEvent, ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { FailureNotice } from "@/components/ui/failure-notice";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-action";
import { useSentence } from "./use-sentence";

const NOTE_LENGTH = 2000;

/** What the fields of a form hold. More than one note can take is split over several. */
function notesFrom(form: HTMLFormElement | null): string[] {
  const fields = form?.querySelectorAll<HTMLInputElement>("textarea, input:not([type])") ?? [];
  const texts = [...fields].map(({ value }) => value.trim()).filter(Boolean);
  const whole = texts.join("\n");
  return whole && whole.length <= NOTE_LENGTH ? [whole] : texts;
}

/** Stands in a form whose action is no longer possible, and offers to keep what was typed there. */
export function TooLate({ title, onSaved }: { title: string; onSaved: () => void }): ReactNode {
  const t = useTranslations("ways.tooLate");
  const { job, period } = useDecisionPage().decision;
  const { run, busy, failure } = useAction();

  async function save({ currentTarget }: MouseEvent<HTMLButtonElement>): Promise<void> {
    const notes = notesFrom(currentTarget.form);
    const saved = await run(async () => {
      for (const text of notes) await callApi("POST", "/notes", { job, period, text });
    });
    if (saved) onSaved();
  }

  return (
    <>
      <Notice role="alert" tone="tone-amber" title={title}>
        <p>{useSentence()}</p>
        <div className="pt-1">
          <Button busy={busy} onClick={save}>
            {t("save")}
          </Button>
        </div>
      </Notice>
      <FailureNotice failure={failure} />
    </>
  );
}
