import { useTranslations } from "next-intl";
import { useState, type MouseEvent, type ReactNode } from "react";
import { useDecisionPage, versionedKey } from "@/components/periods/decision-context";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Dialog, useOpenDialog } from "@/components/ui/dialog";
import type { FormValues } from "@/components/ui/form";
import { DialogForm, type DialogFormProps, type FormDialogProps } from "@/components/ui/form-dialog";
import { FailureNotice, Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-api";
import { isStopped } from "@/lib/rules/decision/types";
import { useWhatHappened } from "./period-words";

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
        <p>{useWhatHappened()}</p>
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

interface PeriodAct {
  path: string;
  /** The request besides the period and its version; the form's own fields, unless given. */
  body?: (values: FormValues) => object;
}

type FormProps = PeriodAct & Omit<DialogFormProps, "onSubmit" | "obstacle">;

/** One act on the period. Each is offered for a stop, or else in one state only. */
export function PeriodForm({ path, body = (values) => values, ...form }: FormProps): ReactNode {
  const t = useTranslations("ways.tooLate");
  const { decision } = useDecisionPage();
  const { close } = useOpenDialog();
  const phase = isStopped(decision.state) ? "stopped" : decision.state;
  const [openedIn] = useState(phase);
  return (
    <DialogForm
      {...form}
      obstacle={phase !== openedIn && <TooLate title={t("action")} onSaved={close} />}
      onSubmit={(values) => callApi("POST", path, { ...versionedKey(decision), ...body(values) })}
    />
  );
}

type PeriodDialogProps = PeriodAct & Omit<FormDialogProps, "onSubmit" | "onOpen">;

export function PeriodDialog({ trigger, title, description, wide, ...form }: PeriodDialogProps): ReactNode {
  return (
    <Dialog {...{ trigger, title, description, wide }}>
      <PeriodForm {...form} submitLabel={form.submitLabel ?? title} />
    </Dialog>
  );
}
