import { clsx } from "clsx";
import { useTranslations, useLocale } from "next-intl";
import { useState, type ReactNode, type ReactElement } from "react";
import { SecretDialog, type Secret } from "@/components/settings/secret-dialog";
import { callApi } from "@/components/ui/call-api";
import { CheckField, SelectField, TextArea, TextField, ZoneField, ChoiceField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { usePreferences } from "@/components/ui/preferences-context";
import { LOCALES, LOCALE_NAMES } from "@/lib/i18n/locales";
import type {
  ChannelKind,
  FieldsByKind,
  Audience,
  ChannelRules,
  SettingField,
  ChannelView,
  SavedChannel,
} from "@/lib/protocol/channels";

function linesOf(text = "", between = /\n/): string[] {
  return text
    .split(between)
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Undefined keeps what is stored, and null clears it. */
function settingOf({ name, type }: SettingField, values: FormValues): unknown {
  const text = values[`settings.${name}`];
  if (type === "secret") return text ?? (values[`clear.${name}`] ? null : undefined);
  if (text === undefined) return null;
  if (type === "list") return linesOf(text, /[\n,;]/);
  return type === "number" ? Number(text) : text;
}

/** The channel's form, as the API takes it. */
function formBody(fields: SettingField[], values: FormValues): object {
  const { name, audience, jobs, tags, locale, timeZone, summaryAt = null, quietFrom, quietTo } = values;
  return {
    name,
    settings: Object.fromEntries(fields.map((field) => [field.name, settingOf(field, values)])),
    rules: {
      audience,
      jobs: linesOf(jobs),
      tags: linesOf(tags),
      locale,
      timeZone,
      summaryAt,
      quietHours: quietFrom ? { from: quietFrom, to: quietTo } : null,
    },
  };
}

const WIDE_SETTINGS = ["url", "secret", "baseUrl", "routingKey", "to"];

function SettingInput({ field, channel }: { field: SettingField; channel?: ChannelView }): ReactNode {
  const t = useTranslations("channels");
  const { name, type, optional, choices = [], preset } = field;
  const stored = channel?.settings[name] ?? preset ?? "";
  const label = optional ? t("form.optional", { label: t(`setting.${name}`) }) : t(`setting.${name}`);
  const className = clsx(WIDE_SETTINGS.includes(name) && "sm:col-span-2");
  const input = {
    label,
    name: `settings.${name}`,
    defaultValue: Array.isArray(stored) ? stored.join("\n") : String(stored),
    required: !optional,
    autoComplete: "off",
    spellCheck: false,
  };

  if (type === "choice") {
    const options = choices.map((choice) => [choice, t(`security.${choice}`)] as const);
    return <SelectField {...input} defaultValue={input.defaultValue || undefined} options={options} />;
  }
  if (type === "list") return <TextArea {...input} className={className} rows={2} hint={t("form.onePerLine")} />;
  if (type !== "secret") return <TextField {...input} className={className} type={type} />;

  const kept = channel?.secrets.includes(name);
  return (
    <div className={clsx("space-y-1", className)}>
      <TextField
        {...input}
        type="password"
        // Or the browser would fill in the admin's own.
        autoComplete="new-password"
        required={!optional && !kept}
        hint={t(kept ? "form.secretKept" : "form.secretNew")}
      />
      {kept && optional && (
        <CheckField name={`clear.${name}`} label={t(name === "secret" ? "form.renew" : "form.clear")} />
      )}
    </div>
  );
}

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
function RuleFields({ rules }: { rules?: ChannelRules }): ReactNode {
  const t = useTranslations("channels.rules");
  const audienceName = useTranslations("channels.audience");
  const [locale, { ownZone }] = [useLocale(), usePreferences()];
  const [audience, setAudience] = useState(rules?.audience ?? "on_call");
  const list = (name: "jobs" | "tags"): ReactNode => (
    <TextArea
      label={t(name)}
      hint={t("scopeHint")}
      name={name}
      path={`rules.${name}`}
      rows={2}
      maxLength={undefined}
      defaultValue={rules?.[name].join("\n")}
    />
  );
  const time = (name: "summaryAt" | "quietFrom" | "quietTo", path: string, value: string): ReactNode => (
    <TextField label={t(name)} name={name} path={path} type="time" defaultValue={value} required />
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
        <ZoneField
          label={t("timeZone")}
          name="timeZone"
          path="rules.timeZone"
          defaultValue={rules?.timeZone ?? ownZone}
        />
        <Optional label={t("summary")} hint={t("summaryHint")} initially={rules?.summaryAt !== null}>
          {time("summaryAt", "rules.summaryAt", rules?.summaryAt ?? "09:00")}
        </Optional>
        <Optional label={t("quiet")} hint={t("quietHint")} initially={Boolean(rules?.quietHours)}>
          {time("quietFrom", "rules.quietHours.from", rules?.quietHours?.from ?? "22:00")}
          {time("quietTo", "rules.quietHours", rules?.quietHours?.to ?? "07:00")}
        </Optional>
      </div>
    </fieldset>
  );
}

interface Props {
  trigger: ReactElement;
  fields: FieldsByKind;
  /** With none, it adds one. */
  channel?: ChannelView;
}

export function ChannelDialog({ trigger, fields, channel }: Props): ReactNode {
  const t = useTranslations("channels");
  const [kind, setKind] = useState(channel?.kind ?? "email");
  const [made, setMade] = useState<Secret>();

  async function save(values: FormValues): Promise<void> {
    const body = formBody(fields[kind], values);
    const { name, secret } = await (channel
      ? callApi<SavedChannel>("PATCH", `/channels/${channel.id}`, body)
      : callApi<SavedChannel>("POST", "/channels", { ...body, kind }));
    if (secret) setMade({ kind: "webhook", name, text: secret });
  }

  return (
    <>
      <FormDialog
        wide
        trigger={trigger}
        title={channel ? t("edit.title", { name: channel.name }) : t("add.title")}
        description={t(channel ? "edit.description" : "add.description")}
        submitLabel={t(channel ? "edit.submit" : "add.submit")}
        editing={channel}
        onSubmit={save}
      >
        <div className="grid gap-4 sm:grid-cols-2">
          <TextField label={t("form.name")} name="name" defaultValue={channel?.name} autoComplete="off" required />
          {channel ? (
            <TextField label={t("form.kind")} value={t(`kind.${kind}`)} disabled />
          ) : (
            <ChoiceField
              label={t("form.kind")}
              value={kind}
              choices={Object.keys(fields) as ChannelKind[]}
              word={(each) => t(`kind.${each}`)}
              onChange={setKind}
            />
          )}
          <p className="text-sm text-muted sm:col-span-2">{t(`help.${kind}`)}</p>
          {fields[kind].map((field) => (
            <SettingInput key={`${kind} ${field.name}`} field={field} channel={channel} />
          ))}
        </div>
        <RuleFields rules={channel?.rules} />
      </FormDialog>
      {made && <SecretDialog secret={made} onClose={() => setMade(undefined)} />}
    </>
  );
}
