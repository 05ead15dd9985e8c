import { Check, CircleHelp, TriangleAlert } from "lucide-react";
import { useTranslations } from "next-intl";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Button, buttonClass } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Mono } from "@/components/ui/facts";
import { FormDialog } from "@/components/ui/form-dialog";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import type { FieldsByKind } from "@/lib/features/channels/registry";
import type { ChannelView } from "@/lib/protocol/channels";
import type { PartHealth } from "@/lib/protocol/health";
import { ChannelDialog } from "./channel-dialog";
import { RulesBrief } from "./rules-brief";
import { TestButton } from "./test-button";

const LOOKS = {
  ok: { tone: "tone-green", icon: Check },
  error: { tone: "tone-red", icon: TriangleAlert },
  unknown: { hollow: true, icon: CircleHelp },
} as const;

interface Props {
  channel: ChannelView;
  fields: FieldsByKind;
  health: PartHealth[];
  /** It stands above its own history. */
  alone?: boolean;
}

export function ChannelRow({ channel, fields, health, alone }: Props): ReactNode {
  const t = useTranslations("channels");
  const router = useRouter();
  const { id, name, kind, host, rules } = channel;
  const own = health.find((part) => part.kind === "channel" && part.name === name);
  const status = host === null ? "error" : (own?.status ?? "unknown");

  async function remove(): Promise<void> {
    await callApi("DELETE", `/channels/${id}`);
    if (alone) router.push("/settings/channels");
  }

  return (
    <div className="flex flex-wrap items-center gap-2 border-t border-line px-4 py-3">
      <div className="min-w-0 grow basis-full space-y-0.5 md:basis-80">
        <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
          {!alone && <span className="min-w-0 font-medium">{name}</span>}
          <Badge>{t(`kind.${kind}`)}</Badge>
          <Badge {...LOOKS[status]}>{t(`health.${status}`)}</Badge>
          {host !== null && own?.cause && (
            <span lang="en" className="tone-red min-w-0 text-sm text-tone">
              {own.cause}
            </span>
          )}
        </p>
        <RulesBrief rules={rules} />
        <p className="text-muted">
          <Mono>{host}</Mono>
        </p>
      </div>
      <TestButton channel={channel} />
      {!alone && (
        <Link href={`/settings/channels/${id}`} className={buttonClass({ size: "small" })}>
          {t("history.open")}
        </Link>
      )}
      <ChannelDialog trigger={<Button size="small">{t("edit.open")}</Button>} fields={fields} channel={channel} />
      <FormDialog
        danger
        trigger={<Button size="small">{t("remove.open")}</Button>}
        title={t("remove.title", { name })}
        description={t("remove.description")}
        submitLabel={t("remove.open")}
        onSubmit={remove}
      />
      {host === null && (
        <Notice tone="tone-red" className="w-full">
          {t("unreadable")}
        </Notice>
      )}
    </div>
  );
}
