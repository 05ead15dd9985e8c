import { Check, Send, CircleHelp, TriangleAlert } from "lucide-react";
import { useTranslations } from "next-intl";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { Badge } from "@/components/ui/badge";
import { Button, buttonClass } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Mono } from "@/components/ui/facts";
import { FormDialog } from "@/components/ui/form-dialog";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { useStatement } from "@/components/ui/use-statement";
import { LOCALE_NAMES } from "@/lib/i18n/locales";
import type { FieldsByKind, ChannelRules, ChannelView, SendOutcome } from "@/lib/protocol/channels";
import type { PartHealth } from "@/lib/protocol/health";
import { ChannelDialog } from "./channel-dialog";

const MOST_NAMES = 3;

function RulesBrief({ rules }: { rules: ChannelRules }): ReactNode {
  const t = useTranslations("channels");
  const { audience, jobs, tags, summaryAt, quietHours, timeZone, locale } = rules;

  function some(all: string[]): string {
    const names = all.slice(0, MOST_NAMES).join(", ");
    return all.length > MOST_NAMES ? t("brief.more", { names, count: all.length - MOST_NAMES }) : names;
  }

  const parts = [
    t(`audience.${audience}`),
    jobs.length + tags.length === 0 && t("brief.everyJob"),
    jobs.length > 0 && t("brief.jobs", { names: some(jobs) }),
    tags.length > 0 && t("brief.tags", { names: some(tags) }),
    summaryAt ? t("brief.summary", { time: summaryAt }) : t("brief.noSummary"),
    quietHours && t("brief.quiet", quietHours),
    timeZone,
    LOCALE_NAMES[locale],
  ];
  return <p className="text-sm text-muted">{parts.filter(Boolean).join(" · ")}</p>;
}

/** Put it in a wrapping row: the result takes the next line. */
function TestButton({ channel: { id, kind } }: { channel: ChannelView }): ReactNode {
  const t = useTranslations("channels");
  const word = useStatement();
  const [result, setResult] = useState<SendOutcome>();

  async function send(): Promise<void> {
    setResult(undefined);
    setResult(await callApi<SendOutcome>("POST", `/channels/${id}/test`, {}));
  }

  const accepted = kind === "email" ? "test.sentEmail" : kind === "webhook" ? "test.sentWebhook" : "test.sent";
  return (
    <>
      <ActionButton icon={Send} size="small" action={send}>
        {t("test.open")}
      </ActionButton>
      {result?.outcome === "sent" && (
        <Notice role="status" tone="tone-green" icon={Check} className="order-last w-full">
          {t(accepted, { service: t(`kind.${kind}`) })}
        </Notice>
      )}
      {result && result.outcome !== "sent" && (
        <Notice role="alert" tone="tone-red" title={t(`test.${result.outcome}`)} className="order-last w-full">
          <p>{word(result.statement ?? result.cause)}</p>
        </Notice>
      )}
    </>
  );
}

const HEALTH_LOOKS = {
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
  const word = useStatement();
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
          <Badge {...HEALTH_LOOKS[status]}>{t(`health.${status}`)}</Badge>
          {host !== null && own?.cause && (
            <span className="tone-red min-w-0 text-sm text-tone">{word(own.statement ?? own.cause)}</span>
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
