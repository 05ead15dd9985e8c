import { usePathname } from "next/navigation";
import { createContext, type ReactNode, use, useState } from "react";
import { DialogFrame, type DialogLook } from "./dialog-frame";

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

export function useDialogHost(): Host {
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
