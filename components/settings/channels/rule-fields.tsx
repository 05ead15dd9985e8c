import { useLocale, useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { CheckField, SelectField, TextArea, TextField } from "@/components/ui/fields";
import { usePreferences } from "@/components/ui/preferences-context";
import { ZoneField } from "@/components/ui/zone-field";
import { LOCALES, LOCALE_NAMES } from "@/lib/i18n/locales";
import type { Audience, ChannelRules } from "@/lib/protocol/channels";

const AUDIENCES: Audience[] = ["on_call", "lead"];

/** Its fields are in the form only while it is ticked. */
function Optional(props: { label: string; hint: string; initially: boolean; children: ReactNode }): ReactNode {
  const [on, setOn] = useState(props.initially);
  return (
    <div className="space-y-2">
      <CheckField label={props.label} hint={props.hint} checked={on} onChange={() => setOn(!on)} />
      {on && <div className="grid grid-cols-2 gap-3 pl-6.5">{props.children}</div>}
    </div>
  );
}

/** A new channel starts in the reader's language and zone. */
export function RuleFields({ rules }: { rules?: ChannelRules }): ReactNode {
  const t = useTranslations("channels.rules");
  const audienceName = useTranslations("channels.audience");
  const [locale, { ownZone }] = [useLocale(), usePreferences()];
  const [audience, setAudience] = useState(rules?.audience ?? "on_call");
  const list = (name: "jobs" | "tags"): ReactNode => (
    <TextArea
      label={t(name)}
      hint={t("scopeHint")}
      name={name}
      rows={2}
      maxLength={undefined}
      defaultValue={rules?.[name].join("\n")}
    />
  );
  const time = (name: "summaryAt" | "quietFrom" | "quietTo", value: string): ReactNode => (
    <TextField label={t(name)} name={name} type="time" defaultValue={value} required />
  );

  return (
    <fieldset className="min-w-0 border-t border-line">
      <legend className="pr-3 font-semibold">{t("title")}</legend>
      <div className="grid gap-4 pt-3 sm:grid-cols-2">
        <SelectField
          className="sm:col-span-2"
          label={t("audience")}
          hint={t(`audienceHint.${audience}`)}
          name="audience"
          value={audience}
          options={AUDIENCES.map((each) => [each, audienceName(each)])}
          onChange={(event) => setAudience(event.target.value as Audience)}
        />
        {list("jobs")}
        {list("tags")}
        <SelectField
          label={t("locale")}
          name="locale"
          defaultValue={rules?.locale ?? locale}
          options={LOCALES.map((each) => [each, LOCALE_NAMES[each]])}
        />
        <ZoneField label={t("timeZone")} name="timeZone" defaultValue={rules?.timeZone ?? ownZone} />
        <Optional label={t("summary")} hint={t("summaryHint")} initially={rules?.summaryAt !== null}>
          {time("summaryAt", rules?.summaryAt ?? "09:00")}
        </Optional>
        <Optional label={t("quiet")} hint={t("quietHint")} initially={Boolean(rules?.quietHours)}>
          {time("quietFrom", rules?.quietHours?.from ?? "22:00")}
          {time("quietTo", rules?.quietHours?.to ?? "07:00")}
        </Optional>
      </div>
    </fieldset>
  );
}
