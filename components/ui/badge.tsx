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
    <span data-tone={tone} className={clsx("badge", hollow && "border-dashed border-tone bg-transparent", tone)}>
      {icon && <ListIcon icon={icon} className="size-3.5" />}
      {children}
    </span>
  );
}
