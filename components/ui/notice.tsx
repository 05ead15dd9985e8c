import { clsx } from "clsx";
import { Info, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "./tone";

interface Props {
  tone?: Tone;
  icon?: LucideIcon;
  title?: ReactNode;
  role?: "alert" | "status";
  actions?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Notice({ tone = "tone-gray", icon, title, role, actions, className, children }: Props): ReactNode {
  const Icon = icon ?? (tone === "tone-red" || tone === "tone-amber" ? TriangleAlert : Info);
  return (
    <div
      role={role}
      className={clsx(
        "flex flex-wrap items-center gap-2 rounded-lg border border-tone/20 bg-tone-soft px-3 py-2.5 text-sm",
        tone,
        className,
      )}
    >
      <div className="flex min-w-0 flex-1 basis-66 gap-2.5">
        <Icon className="mt-0.5 text-tone" />
        <div className="min-w-0 flex-1 space-y-0.5 text-left text-ink">
          {title && <p className="font-semibold text-tone">{title}</p>}
          {children && <div className="space-y-1">{children}</div>}
        </div>
      </div>
      {actions}
    </div>
  );
}
