import type { ReactElement, ReactNode } from "react";
import { Button } from "./button";
import { Dialog, DialogFoot, useOpenDialog } from "./dialog";
import { Form, type FormValues } from "./form";
import { FailureNotice } from "./notice";
import { editedFacts, useChangesBehindDialog, type WatchedFacts } from "./unseen-changes";
import { useAction } from "./use-api";

export interface DialogFormProps {
  submitLabel: string;
  danger?: boolean;
  blocked?: boolean;
  /** What the fields were filled from. If somebody else changes it, the person is told before they replace it. */
  editing?: unknown;
  /** For a dialog that acts on other facts than its page gives. */
  facts?: WatchedFacts;
  /** Shown once the action has become impossible. */
  obstacle?: ReactNode;
  onSubmit: (values: FormValues) => Promise<unknown>;
  children?: ReactNode;
}

/** Makes one write and closes its dialog. A refusal leaves it open with what was typed. */
export function DialogForm(props: DialogFormProps): ReactNode {
  const { submitLabel, danger, blocked, editing, facts, obstacle, onSubmit, children } = props;
  const { run, busy, failure } = useAction();
  const { close } = useOpenDialog();
  const { unread, notice } = useChangesBehindDialog(editing === undefined ? facts : editedFacts(editing));
  // The page may show the result of this very write before its answer is in.
  const held = !busy && (blocked || unread || !!obstacle);
  return (
    <Form className="space-y-4" onSubmit={async (values) => (await run(() => onSubmit(values))) && close()}>
      {children}
      {!busy && (obstacle || notice)}
      <FailureNotice failure={failure} />
      <DialogFoot>
        <Button type="submit" variant={danger ? "danger" : "primary"} busy={busy} disabled={held}>
          {submitLabel}
        </Button>
      </DialogFoot>
    </Form>
  );
}

export interface FormDialogProps extends Omit<DialogFormProps, "submitLabel" | "obstacle"> {
  trigger: ReactElement;
  title: string;
  description: string;
  /** The title, unless given. */
  submitLabel?: string;
  wide?: boolean;
  onOpen?: () => void;
}

/** Asks for a few words, makes one write, and closes. */
export function FormDialog({ trigger, title, description, wide, onOpen, ...form }: FormDialogProps): ReactNode {
  return (
    <Dialog {...{ trigger, title, description, wide }} onOpenChange={(open) => open && onOpen?.()}>
      <DialogForm {...form} submitLabel={form.submitLabel ?? title} />
    </Dialog>
  );
}
