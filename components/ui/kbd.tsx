import type { ReactNode } from "react";

export const KEY_CAP =
  "inline-flex h-5 min-w-5 items-center justify-center rounded border border-line bg-sunken px-1 font-sans text-xs font-normal text-muted";

/** A reminder beside a control, which names its key in `aria-keyshortcuts`. */
export function KeyHint({ children }: { children: string }): ReactNode {
  return (
    <span aria-hidden className="max-sm:hidden">
      <kbd className={KEY_CAP}>{children}</kbd>
    </span>
  );
}
