import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { ListIcon } from "./shared-icons";

/** The classes are in app/globals.css. */
export type Tone = `tone-${"gray" | "blue" | "green" | "amber" | "orange" | "red" | "violet"}`;

interface Props {
  tone?: Tone;
  icon?: LucideIcon;
  /** Outlined and unfilled: said, but not shown to be so. */
  hollow?: boolean;
  children: ReactNode;
}

export function Badge({ tone = "tone-gray", icon, hollow, children }: Props): ReactNode {
  return (
    <span
      data-tone={tone}
      className={clsx(
        "inline-flex max-w-full shrink-0 items-center gap-1 rounded-md border px-1.5 py-0.5 align-middle text-xs font-medium whitespace-nowrap text-tone",
        hollow ? "border-dashed border-tone" : "border-transparent bg-tone-soft",
        tone,
      )}
    >
      {icon && <ListIcon icon={icon} className="size-3.5" />}
      {children}
    </span>
  );
}
