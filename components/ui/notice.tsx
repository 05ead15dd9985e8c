import { clsx } from "clsx";
import { Info, TriangleAlert, type LucideIcon } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { Tone } from "./badge";
import type { ApiFailure } from "./call-api";
import { useLabelledErrors } from "./form-errors";
import { useStatement } from "./use-statement";

interface NoticeProps {
  tone?: Tone;
  icon?: LucideIcon;
  title?: ReactNode;
  role?: "alert" | "status";
  actions?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Notice({
  tone = "tone-gray",
  icon,
  title,
  role,
  actions,
  className,
  children,
}: NoticeProps): ReactNode {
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

interface FailureNoticeProps {
  failure: ApiFailure | null | undefined;
  /** Replaces the general wording of the failure's code. */
  title?: string;
  className?: string;
}

/** Says what kind of failure it was, and its cause. Inside a `Form`, each field's error also goes beside that field. */
export function FailureNotice({ failure, title, className }: FailureNoticeProps): ReactNode {
  const t = useTranslations("common.problem");
  const word = useStatement();
  const errors = useLabelledErrors(failure?.errors);
  if (!failure) return null;
  const heading = title ?? t(t.has(failure.code) ? failure.code : "fault");
  const cause = word(failure.detail);
  return (
    <Notice role="alert" tone="tone-red" title={heading} className={className}>
      {errors.length > 0 ? (
        <ul className="space-y-0.5">
          {errors.map(({ label, text }, index) => (
            <li key={index}>
              {label && <span className="font-medium">{label}: </span>}
              {text}
            </li>
          ))}
        </ul>
      ) : (
        cause && cause !== heading && <p>{cause}</p>
      )}
    </Notice>
  );
}
