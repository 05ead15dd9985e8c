import { useTranslations } from "next-intl";
import { Dialog as Radix, Slot } from "radix-ui";
import { use, useId, useLayoutEffect, useRef, useState, type ReactElement, type ReactNode } from "react";
import { Button } from "./button";
import type { DialogLook } from "./dialog-frame";
import { useDialogHost } from "./dialog-host";
import { JobZone } from "./time";

export interface DialogProps extends DialogLook {
  trigger?: ReactElement;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
}

/**
 * Its children are mounted when it opens, so their state starts afresh each time. The `DialogHost` draws them, and they
 * outlive the component that renders this one: keep what the person enters in the children, not in that component.
 */
export function Dialog({ trigger, open: controlled, onOpenChange, children, ...look }: DialogProps): ReactNode {
  const id = useId();
  const host = useDialogHost();
  const zone = use(JobZone);
  const button = useRef<HTMLElement>(null);
  const [ownOpen, setOwnOpen] = useState(false);
  const open = controlled ?? ownOpen;

  function toggle(opening: boolean): void {
    setOwnOpen(opening);
    onOpenChange?.(opening);
  }

  useLayoutEffect(() => {
    if (!open) return;
    host.show(id, {
      look: { ...look, children: <JobZone value={zone}>{children}</JobZone> },
      opener: button.current ?? (document.activeElement as HTMLElement | null),
      onClose: () => toggle(false),
    });
  });
  useLayoutEffect(() => (open ? () => host.detach(id) : host.hide(id)), [host, id, open]);

  return (
    trigger && (
      <Slot.Root ref={button} aria-haspopup="dialog" aria-expanded={open} onClick={() => toggle(true)}>
        {trigger}
      </Slot.Root>
    )
  );
}

/** The dialog's last line: a way to leave, then its own buttons. */
export function DialogFoot({ leave, children }: { leave?: string; children?: ReactNode }): ReactNode {
  const t = useTranslations("common");
  return (
    <div className="flex flex-wrap justify-end gap-2 pt-1">
      <Radix.Close asChild>
        <Button>{leave ?? t("cancel")}</Button>
      </Radix.Close>
      {children}
    </div>
  );
}
