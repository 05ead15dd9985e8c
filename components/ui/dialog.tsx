import { clsx } from "clsx";
import { X } from "lucide-react";
import { useTranslations } from "next-intl";
import { usePathname } from "next/navigation";
import { Dialog as Radix, Slot } from "radix-ui";
import { createContext, use, useState, useId, useLayoutEffect, useRef, type ReactNode, type ReactElement } from "react";
import { Button } from "./button";
import { JobZone } from "./time";

interface DialogLook {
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

function DialogFrame(props: DialogLook & OpenDialog & { opener: HTMLElement | null }): ReactNode {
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

interface ShownDialog {
  look: DialogLook;
  opener: HTMLElement | null;
  onClose: () => void;
}

interface HostedDialog extends ShownDialog {
  detached: boolean;
}

interface Host {
  /** Opens the dialog with this ID, or brings it up to date. */
  show: (id: string, dialog: ShownDialog) => void;
  /** It stays open, as it was last shown. */
  detach: (id: string) => void;
  hide: (id: string) => void;
}

type Dialogs = Record<string, HostedDialog>;

const HostContext = createContext<Host | null>(null);

function useDialogHost(): Host {
  const host = use(HostContext);
  if (!host) throw new Error("A <Dialog> needs a <DialogHost> above it.");
  return host;
}

function hostOf(change: (next: (dialogs: Dialogs) => Dialogs) => void): Host {
  const update = (id: string, next: (last?: HostedDialog) => HostedDialog | undefined): void =>
    change((dialogs) => {
      const { [id]: last, ...others } = dialogs;
      const dialog = next(last);
      if (dialog === last) return dialogs;
      return dialog ? { ...dialogs, [id]: dialog } : others;
    });
  return {
    show: (id, dialog) =>
      update(id, (last) => {
        // Under another title it is another action, as when "Turn on" has become "Turn off".
        if (last && last.look.title !== dialog.look.title) return { ...last, detached: true };
        return { ...dialog, opener: last?.opener ?? dialog.opener, detached: false };
      }),
    detach: (id) => update(id, (last) => last && { ...last, detached: true }),
    hide: (id) => update(id, () => undefined),
  };
}

/**
 * Draws the open dialogs of all that is inside it. A live update may remove the button that opened one, and the dialog stays,
 * with its text and its focus. Its content sees only the contexts above the host, so a page with its own adds a host inside them.
 */
export function DialogHost({ children }: { children: ReactNode }): ReactNode {
  const [dialogs, setDialogs] = useState<Dialogs>({});
  const [host] = useState(() => hostOf(setDialogs));

  const path = usePathname();
  const [openedOn, setOpenedOn] = useState(path);
  if (path !== openedOn) {
    setOpenedOn(path);
    setDialogs({});
  }

  return (
    <HostContext value={host}>
      {children}
      {Object.entries(dialogs).map(([id, { look, opener, detached, onClose }]) => {
        function close(): void {
          host.hide(id);
          onClose();
        }
        return <DialogFrame key={id} {...look} {...{ opener, detached, close }} />;
      })}
    </HostContext>
  );
}

interface DialogProps extends DialogLook {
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
