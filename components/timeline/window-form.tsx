import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import { useRouter } from "next/navigation";
import { useState, useTransition, type ReactNode } from "react";
import { TagSelect } from "@/components/periods/tag-filter";
import { Button, buttonClass } from "@/components/ui/button";
import { withQuery } from "@/components/ui/call-api";
import { TextField } from "@/components/ui/fields";
import { Form, type FormValues } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { fromLocalInput, toLocalInput } from "@/components/ui/local-time";
import { Notice } from "@/components/ui/notice";
import { usePreferences } from "@/components/ui/preferences-context";
import { LONGEST_SHIFT_DAYS } from "@/lib/protocol/shifts";

/** What the address asks for. */
export interface Asked {
  from?: string;
  to?: string;
  tag?: string;
  job?: string;
}

interface Props {
  path: "/timeline" | "/shift";
  asked: Asked;
  /** Where the window begins, also when the address does not say. */
  from?: string;
  tags: string[];
}

export function WindowForm({ path, asked, from = asked.from, tags }: Props): ReactNode {
  const t = useTranslations("shift.choose");
  const router = useRouter();
  const { ownZone } = usePreferences();
  const [loading, startLoading] = useTransition();
  // On a phone the fields would push the stops off the first screen, so last night shows none.
  const [unfolded, setUnfolded] = useState(!!(asked.from ?? asked.to));
  const folded = !unfolded && "max-sm:hidden";
  const local = (at = ""): string => (Number.isNaN(Date.parse(at)) ? "" : toLocalInput(at, ownZone));
  const open = (change: Asked): void => startLoading(() => router.push(withQuery(path, { ...asked, ...change })));
  const show = ({ from = "", to = "" }: FormValues): void =>
    open({ from: fromLocalInput(from), to: fromLocalInput(to) });
  return (
    <Form onSubmit={show} className="flex flex-wrap items-end gap-x-3 gap-y-2 print:hidden">
      <Button aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)} className="sm:hidden">
        {t("change")}
      </Button>
      <TextField
        key={`from ${local(from)}`}
        type="datetime-local"
        label={t("from")}
        name="from"
        defaultValue={local(from)}
        required
        className={clsx("max-sm:w-full", folded)}
      />
      <TextField
        key={`to ${local(asked.to)}`}
        type="datetime-local"
        label={t("to")}
        name="to"
        defaultValue={local(asked.to)}
        className={clsx("max-sm:w-full", folded)}
      />
      <Button type="submit" busy={loading} className={clsx(folded)}>
        {t("show")}
      </Button>
      <Link
        href={withQuery(path, { tag: asked.tag, job: asked.job })}
        className={clsx(buttonClass({ variant: "quiet" }), folded)}
      >
        {t("lastNight")}
      </Link>
      <div className="ml-auto">
        <TagSelect tags={tags} value={asked.tag} onChange={(tag) => open({ tag: tag ?? undefined, job: undefined })} />
      </div>
      <p className={clsx("w-full text-xs text-muted", folded)}>{t("hint")}</p>
    </Form>
  );
}

export function WindowRefused(): ReactNode {
  const t = useTranslations("shift.choose");
  return (
    <Notice role="alert" tone="tone-red" title={t("refused")}>
      {t("rule", { days: LONGEST_SHIFT_DAYS })}
    </Notice>
  );
}
