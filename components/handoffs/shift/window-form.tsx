import { useTranslations } from "next-intl";
import { useRouter } from "next/navigation";
import { useTransition, type ReactNode } from "react";
import { Button, buttonClass } from "@/components/ui/button";
import { withQuery } from "@/components/ui/call-api";
import { TextField } from "@/components/ui/fields";
import { Form, type FormValues } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { fromLocalInput, toLocalInput } from "@/components/ui/local-time";
import { usePreferences } from "@/components/ui/preferences-context";

export function WindowForm({ from, to }: { from?: string; to?: string }): ReactNode {
  const t = useTranslations("shift.choose");
  const router = useRouter();
  const { ownZone } = usePreferences();
  const [loading, startLoading] = useTransition();
  const local = (at = ""): string => (Number.isNaN(Date.parse(at)) ? "" : toLocalInput(at, ownZone));

  function show(values: FormValues): void {
    const window = { from: fromLocalInput(values.from ?? ""), to: fromLocalInput(values.to ?? "") };
    startLoading(() => router.push(withQuery("/shift", window)));
  }
  return (
    <Form
      key={`${local(from)}/${local(to)}`}
      onSubmit={show}
      className="flex flex-wrap items-end gap-x-3 gap-y-2 print:hidden"
    >
      <TextField
        type="datetime-local"
        label={t("from")}
        name="from"
        defaultValue={local(from)}
        required
        className="max-sm:w-full"
      />
      <TextField type="datetime-local" label={t("to")} name="to" defaultValue={local(to)} className="max-sm:w-full" />
      <Button type="submit" busy={loading}>
        {t("show")}
      </Button>
      <Link href="/shift" className={buttonClass({ variant: "quiet" })}>
        {t("lastNight")}
      </Link>
      <p className="w-full text-xs text-muted">{t("hint")}</p>
    </Form>
  );
}
