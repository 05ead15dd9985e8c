import { Tag } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { withQuery } from "@/components/ui/call-api";
import { Options } from "@/components/ui/fields";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { tagKey } from "@/lib/base/fields";

interface TagSelectProps {
  /** Those in use. */
  tags: string[];
  value: string | null | undefined;
  onChange: (tag: string | null) => void;
}

export function TagSelect({ tags, value, onChange }: TagSelectProps): ReactNode {
  const t = useTranslations("triage.tag");
  if (tags.length === 0 && !value) return null;
  const chosen = tags.find((tag) => tagKey(tag) === tagKey(value ?? "")) ?? value ?? "";
  const options = [...new Set([...tags, chosen])].filter(Boolean).map((tag) => [tag, t("option", { tag })] as const);
  return (
    <select
      aria-label={t("label")}
      value={chosen}
      onChange={(event) => onChange(event.target.value || null)}
      className="control w-auto max-w-48 truncate"
    >
      <Options options={[["", t("all")], ...options]} />
    </select>
  );
}

const VIEWS = { triage: "/", timeline: "/timeline", shift: "/shift", wall: "/wall" } as const;
type View = keyof typeof VIEWS;

/** Leads to a team's other views, which the main navigation would open for all jobs. */
export function TagLinks({ tag, here }: { tag: string; here: View }): ReactNode {
  const t = useTranslations("triage.tag");
  return (
    <p className="flex flex-wrap items-center gap-x-3 text-sm print:hidden">
      <span className="flex min-w-0 items-center gap-1.5 font-medium wrap-anywhere text-ink">
        <Tag className="size-3.5" />
        {t("limited", { tag })}
      </span>
      {(Object.keys(VIEWS) as View[])
        .filter((view) => view !== here)
        .map((view) => (
          <Link key={view} href={withQuery(VIEWS[view], { tag })} className="link inline-flex min-h-6 items-center">
            {t(`views.${view}`)}
          </Link>
        ))}
    </p>
  );
}

export function NoSuchTag({ tag, here }: { tag: string; here: View }): ReactNode {
  const t = useTranslations("triage.tag");
  const all = (
    <Link href={VIEWS[here]} className={buttonClass()}>
      {t("showAll")}
    </Link>
  );
  return (
    <Notice role="alert" tone="tone-amber" title={t("unknown", { tag })} actions={all} className="wrap-anywhere">
      {t("unknownBody")}
    </Notice>
  );
}
