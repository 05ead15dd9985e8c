import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";

export function Facts({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  return (
    <dl className={clsx("grid grid-cols-[fit-content(38%)_minmax(0,1fr)] gap-x-4 gap-y-1.5 text-sm", className)}>
      {children}
    </dl>
  );
}

/** A missing value is said to be missing: a blank would read as "nothing wrong". */
export function Fact({ label, children }: { label: string; children: ReactNode }): ReactNode {
  const t = useTranslations("common");
  const missing = children == null || children === false || children === "";
  return (
    <>
      <dt className="text-muted">{label}</dt>
      <dd className={clsx("wrap-anywhere", missing && "text-muted")}>{missing ? t("notRecorded") : children}</dd>
    </>
  );
}

export function Mono({ children }: { children: ReactNode }): ReactNode {
  return <span className="font-mono text-xs wrap-anywhere">{children}</span>;
}
