import { useTranslations } from "next-intl";
import { useState, type ReactElement, type ReactNode } from "react";
import { SecretDialog, type Secret } from "@/components/settings/secret-dialog";
import { callApi } from "@/components/ui/call-api";
import { ChoiceField } from "@/components/ui/choice-field";
import { TextField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import type { ChannelKind, FieldsByKind } from "@/lib/features/channels/registry";
import type { ChannelView, SavedChannel } from "@/lib/protocol/channels";
import { formBody } from "./form-body";
import { RuleFields } from "./rule-fields";
import { SettingInput } from "./setting-input";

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
