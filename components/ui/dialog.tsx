import { clsx } from "clsx";
import { X } from "lucide-react";
import { useTranslations } from "next-intl";
import { Dialog as Radix } from "radix-ui";
import { type ReactElement, type ReactNode, useRef } from "react";
import { Button } from "./button";

interface DialogProps {
  title: string;
  description: string;
  trigger?: ReactElement;
  wide?: boolean;
  /** The focus starts on the dialog itself and not in a field: no key acts, and no phone keyboard covers it. */
  readFirst?: boolean;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  children?: ReactNode;
}

/** Its children are mounted when it opens, so their state starts afresh each time. */
export function Dialog(props: DialogProps): ReactNode {
  const { title, description, trigger, wide, readFirst, open, onOpenChange, children } = props;
  const t = useTranslations("common");
  const opener = useRef<HTMLElement>(null);

  function onOpened(event: Event): void {
    opener.current = document.activeElement as HTMLElement;
    if (!readFirst) return;
    event.preventDefault();
    (event.target as HTMLElement).focus();
  }

  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
      {trigger && <Radix.Trigger asChild>{trigger}</Radix.Trigger>}
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 flex items-start justify-center overflow-y-auto bg-black/50 p-3 sm:py-[8vh]">
          <Radix.Content
            onOpenAutoFocus={onOpened}
            // With no trigger of its own, Radix would not know where to put the focus back.
            onCloseAutoFocus={() => trigger ?? opener.current?.focus()}
            // A stray click must not throw away what was typed.
            onInteractOutside={(event) => event.preventDefault()}
            className={clsx(
              "relative w-full min-w-0 rounded-xl border border-line bg-surface p-4 shadow-2xl outline-none sm:p-5",
              wide ? "max-w-2xl" : "max-w-lg",
            )}
          >
            <Radix.Title className="pr-9 text-lg font-semibold">{title}</Radix.Title>
            <Radix.Description className="mt-1 mb-4 text-sm text-muted">{description}</Radix.Description>
            {children}
            <Radix.Close asChild>
              <Button variant="quiet" size="small" aria-label={t("closeDialog")} className="absolute top-4 right-3">
                <X />
              </Button>
            </Radix.Close>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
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
