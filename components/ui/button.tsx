import { clsx } from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

const VARIANTS = {
  primary: "border-transparent bg-action text-white shadow-xs hover:bg-action-hover",
  plain: "border-edge/45 bg-surface shadow-xs hover:bg-sunken",
  quiet: "border-transparent text-muted hover:bg-sunken hover:text-ink",
  danger: "tone-red border-tone/40 bg-tone-soft text-tone hover:border-tone",
};

const SIZES = {
  small: "min-h-7 px-2 text-sm",
  medium: "min-h-9 px-3 text-sm",
  large: "min-h-11 px-4 text-base sm:min-h-10",
};

export interface ButtonLook {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
}

export function buttonClass({ variant = "plain", size = "medium" }: ButtonLook = {}): string {
  return clsx(
    "inline-flex max-w-full shrink-0 items-center justify-center gap-1.5 rounded-md border font-medium",
    "disabled:cursor-not-allowed disabled:border-line disabled:bg-sunken disabled:text-muted disabled:shadow-none",
    "aria-disabled:cursor-wait",
    VARIANTS[variant],
    SIZES[size],
  );
}

type Props = ComponentProps<"button"> & ButtonLook & { icon?: LucideIcon; busy?: boolean };

/** A busy button keeps the focus, which `disabled` would drop. */
export function Button({ variant, size, icon: Icon, busy, className, children, onClick, ...rest }: Props): ReactNode {
  return (
    <button
      type="button"
      aria-disabled={busy || undefined}
      className={clsx(buttonClass({ variant, size }), className)}
      // The second half of a double click may land on a button that has only just moved under the pointer.
      onClick={(event) => (busy || event.detail > 1 ? event.preventDefault() : onClick?.(event))}
      {...rest}
    >
      {busy && <LoaderCircle className="animate-spin" />}
      {Icon && <Icon />}
      {children}
    </button>
  );
}
