import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { useDecisionPage, versionedKey } from "@/components/periods/decision-context";
import { callApi } from "@/components/ui/call-api";
import { Dialog } from "@/components/ui/dialog";
import { useOpenDialog } from "@/components/ui/dialog-frame";
import type { FormValues } from "@/components/ui/form";
import { DialogForm, type DialogFormProps, type FormDialogProps } from "@/components/ui/form-dialog";
import { isStopped } from "@/lib/rules/decision/types";
import { TooLate } from "./too-late";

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

type Props = PeriodAct & Omit<FormDialogProps, "onSubmit" | "onOpen">;

export function PeriodDialog({ trigger, title, description, wide, ...form }: Props): ReactNode {
  return (
    <Dialog {...{ trigger, title, description, wide }}>
      <PeriodForm {...form} submitLabel={form.submitLabel ?? title} />
    </Dialog>
  );
}
