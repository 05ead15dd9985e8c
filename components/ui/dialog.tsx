import { clsx } from "clsx";
import { X } from "lucide-react";
import { useTranslations } from "next-intl";
import { Dialog as Radix } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { Button } from "./button";

export interface DialogProps {
  title: string;
  description: string;
  trigger?: ReactElement;
  wide?: boolean;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  children?: ReactNode;
}

/** Its children are mounted when it opens, so their state starts afresh each time. */
export function Dialog({ title, description, trigger, wide, open, onOpenChange, children }: DialogProps): ReactNode {
  const t = useTranslations("common");
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
      {trigger && <Radix.Trigger asChild>{trigger}</Radix.Trigger>}
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 flex items-start justify-center overflow-y-auto bg-black/50 p-3 sm:py-[8vh]">
          <Radix.Content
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
