import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import { Fact, Facts, Mono } from "@/components/ui/facts";
import { Time } from "@/components/ui/time";
import type { AttemptEvidence } from "@/lib/protocol/hermes/views";

const TONES = {
  claimed: "tone-blue",
  running: "tone-blue",
  completed: "tone-green",
  failed: "tone-red",
  unknown: "tone-red",
} as const satisfies Record<string, Tone>;

function Status({ attempt: { status, alive } }: { attempt: AttemptEvidence }): ReactNode {
  const t = useTranslations("hermes");
  if (!Object.hasOwn(TONES, status)) return <Badge tone="tone-red">{status}</Badge>;
  const known = status as keyof typeof TONES;
  const word = t(`status.${known}`);
  if (alive === false && known !== "unknown") return <Badge tone="tone-red">{t("cutOff", { status: word })}</Badge>;
  return <Badge tone={TONES[known]}>{word}</Badge>;
}

export function LedgerEntry({ attempt }: { attempt: AttemptEvidence }): ReactNode {
  const t = useTranslations("hermes");
  const { id, status, claimedAt, finishedAt, pid, alive, delivery } = attempt;
  const error = attempt.error ?? attempt.deliveryError;
  return (
    <div className="space-y-2">
      <Status attempt={attempt} />
      <Facts>
        <Fact label={t("ledger.attempt")}>
          <Mono>{id}</Mono>
        </Fact>
        <Fact label={t("ledger.claimed")}>
          <Time at={claimedAt} />
        </Fact>
        {finishedAt && (
          <Fact label={t(status === "unknown" ? "ledger.noticed" : "ledger.finished")}>
            <Time at={finishedAt} />
          </Fact>
        )}
        {alive !== null && (
          <Fact label={t("ledger.process")}>
            {t(alive ? "ledger.alive" : "ledger.gone", { pid: String(pid ?? "?") })}
          </Fact>
        )}
        {delivery && <Fact label={t("ledger.delivery")}>{t(`delivery.${delivery}`)}</Fact>}
      </Facts>
      {error && <p className="line-clamp-6 font-mono text-xs wrap-anywhere whitespace-pre-wrap">{error}</p>}
    </div>
  );
}
