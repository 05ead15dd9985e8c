import { Check, Send } from "lucide-react";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { callApi } from "@/components/ui/call-api";
import { Notice } from "@/components/ui/notice";
import type { ChannelView, SendOutcome } from "@/lib/protocol/channels";

/** Put it in a wrapping row: the result takes the next line. */
export function TestButton({ channel: { id, kind } }: { channel: ChannelView }): ReactNode {
  const t = useTranslations("channels");
  const [result, setResult] = useState<SendOutcome>();

  async function send(): Promise<void> {
    setResult(undefined);
    setResult(await callApi<SendOutcome>("POST", `/channels/${id}/test`, {}));
  }

  const accepted = kind === "email" ? "test.sentEmail" : kind === "webhook" ? "test.sentWebhook" : "test.sent";
  return (
    <>
      <ActionButton size="small" action={send}>
        <Send />
        {t("test.open")}
      </ActionButton>
      {result?.outcome === "sent" && (
        <Notice role="status" tone="tone-green" icon={Check} className="order-last w-full">
          {t(accepted, { service: t(`kind.${kind}`) })}
        </Notice>
      )}
      {result && result.outcome !== "sent" && (
        <Notice role="alert" tone="tone-red" title={t(`test.${result.outcome}`)} className="order-last w-full">
          <p lang="en">{result.cause}</p>
        </Notice>
      )}
    </>
  );
}
