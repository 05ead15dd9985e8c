import { clsx } from "clsx";
import { X } from "lucide-react";
import { useTranslations } from "next-intl";
import { Dialog as Radix } from "radix-ui";
import { createContext, type ReactNode, use } from "react";
import { Button } from "./button";

export interface DialogLook {
  title: string;
  description: string;
  wide?: boolean;
  /** The focus starts on the dialog itself and not in a field: no key acts, and no phone keyboard covers it. */
  readFirst?: boolean;
  children?: ReactNode;
}

interface OpenDialog {
  /** The page no longer has the button that opened it. */
  detached: boolean;
  close: () => void;
}

const OpenDialogContext = createContext<OpenDialog | null>(null);

export function useOpenDialog(): OpenDialog {
  const dialog = use(OpenDialogContext);
  if (!dialog) throw new Error("This only works inside a <Dialog>.");
  return dialog;
}

function focusFrame(event: Event): void {
  event.preventDefault();
  (event.target as HTMLElement).focus();
}

export function DialogFrame(props: DialogLook & OpenDialog & { opener: HTMLElement | null }): ReactNode {
  const { title, description, wide, readFirst, detached, close, opener, children } = props;
  const t = useTranslations("common");
  return (
    <Radix.Root open onOpenChange={close}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 flex items-start justify-center overflow-y-auto bg-black/50 p-3 sm:py-[8vh]">
          <Radix.Content
            onOpenAutoFocus={readFirst ? focusFrame : undefined}
            onCloseAutoFocus={() => opener?.focus()}
            // A stray click must not throw away what was typed.
            onInteractOutside={(event) => event.preventDefault()}
            // Nor must the Escape that takes back a word in a Japanese input method.
            onEscapeKeyDown={(event) => event.isComposing && event.preventDefault()}
            className={clsx(
              "relative w-full min-w-0 rounded-xl border border-line bg-surface p-4 shadow-2xl outline-none sm:p-5",
              wide ? "max-w-2xl" : "max-w-lg",
            )}
          >
            <Radix.Title className="pr-9 text-lg font-semibold">{title}</Radix.Title>
            <Radix.Description className="mt-1 mb-4 text-sm text-muted">{description}</Radix.Description>
            <OpenDialogContext value={{ detached, close }}>{children}</OpenDialogContext>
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
