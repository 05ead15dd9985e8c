import { type ReactElement, type ReactNode, useState } from "react";
import { useAction } from "@/components/api/use-action";
import { Button } from "./button";
import { Dialog, DialogFoot } from "./dialog";
import { FailureNotice } from "./failure-notice";
import { Form, type FormValues } from "./form";

export interface FormDialogProps {
  trigger: ReactElement;
  title: string;
  description: string;
  /** The title, unless given. */
  submitLabel?: string;
  danger?: boolean;
  wide?: boolean;
  blocked?: boolean;
  onOpen?: () => void;
  onSubmit: (values: FormValues) => Promise<unknown>;
  children?: ReactNode;
}

function DialogForm({ onDone, ...props }: FormDialogProps & { onDone: () => void }): ReactNode {
  const { run, busy, failure } = useAction();
  return (
    <Form className="space-y-4" onSubmit={async (values) => (await run(() => props.onSubmit(values))) && onDone()}>
      {props.children}
      <FailureNotice failure={failure} />
      <DialogFoot>
        <Button type="submit" variant={props.danger ? "danger" : "primary"} busy={busy} disabled={props.blocked}>
          {props.submitLabel ?? props.title}
        </Button>
      </DialogFoot>
    </Form>
  );
}

/** Asks for a few words, makes one write, and closes. A refusal leaves it open with what was typed. */
export function FormDialog(props: FormDialogProps): ReactNode {
  const { trigger, title, description, wide, onOpen } = props;
  const [open, setOpen] = useState(false);
  function toggle(opening: boolean): void {
    if (opening) onOpen?.();
    setOpen(opening);
  }
  return (
    <Dialog {...{ trigger, title, description, wide, open }} onOpenChange={toggle}>
      <DialogForm {...props} onDone={() => setOpen(false)} />
    </Dialog>
  );
}
