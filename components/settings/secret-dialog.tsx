import { useLocale, useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { CodeBlock } from "@/components/ui/code-block";
import { Dialog, DialogFoot } from "@/components/ui/dialog";
import { ChoiceField, TextField } from "@/components/ui/fields";
import { wallLink } from "@/components/wall/wall-link";
import { LOCALES, LOCALE_NAMES } from "@/lib/i18n/locales";

function WallLinkField({ token }: { token: string }): ReactNode {
  const t = useTranslations("wall.link");
  const [locale, setLocale] = useState(useLocale());
  const [tag, setTag] = useState("");
  return (
    <>
      <ChoiceField
        label={t("language")}
        value={locale}
        choices={LOCALES}
        word={(each) => LOCALE_NAMES[each]}
        onChange={setLocale}
      />
      <TextField
        label={t("tag")}
        hint={t("tagHint")}
        maxLength={50}
        autoComplete="off"
        value={tag}
        onChange={(event) => setTag(event.target.value)}
      />
      <CodeBlock label={t("label")} text={wallLink(location.origin, token, locale, tag.trim())} />
    </>
  );
}

function ClientSettings({ token }: { token: string }): ReactNode {
  const t = useTranslations("assistant.connect");
  const url = `${location.origin}/mcp`;
  const resumegate = { type: "http", url, headers: { Authorization: `Bearer ${token}` } };
  return (
    <>
      <CodeBlock label={t("address")} text={url} />
      <CodeBlock label={t("settings")} text={JSON.stringify({ mcpServers: { resumegate } }, null, 2)} />
    </>
  );
}

export interface Secret {
  kind: "link" | "token" | "wall" | "assistant" | "webhook";
  /** Whom or what it is for. */
  name: string;
  text: string;
}

/** The server never gives it out again, so this is the one time that it can be shown. */
export function SecretDialog({
  secret: { kind, name, text },
  onClose,
}: {
  secret: Secret;
  onClose: () => void;
}): ReactNode {
  const t = useTranslations("settings.secret");
  const all = useTranslations();
  const words = kind === "wall" || kind === "assistant" ? "token" : kind;
  const description =
    kind === "wall"
      ? all("wall.link.description")
      : kind === "assistant"
        ? all("assistant.connect.description")
        : t(`${kind}.description`);
  return (
    <Dialog open onOpenChange={onClose} title={t(`${words}.title`, { name })} description={description}>
      <div className="space-y-4">
        {kind === "wall" && <WallLinkField token={text} />}
        <CodeBlock label={t(`${words}.label`)} text={text} />
        {kind === "assistant" && <ClientSettings token={text} />}
        <DialogFoot leave={t("done")} />
      </div>
    </Dialog>
  );
}
