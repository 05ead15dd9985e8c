import { clsx } from "clsx";
import { FileUp, FlaskConical, Plug, type LucideIcon } from "lucide-react";
import { useTranslations } from "next-intl";
import { useRouter } from "next/navigation";
import { useTransition, type ReactNode } from "react";
import { NeedsRole } from "@/components/shell/current-user";
import { Button, buttonClass } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { PANEL } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { FailureNotice } from "@/components/ui/notice";
import { useAction, type Action } from "@/components/ui/use-api";
import type { PeriodKey } from "@/lib/base/fields";
import { decisionPath } from "@/lib/protocol/links";

export type Example = Omit<Action, "run"> & { start: () => void };

export function useExample(): Example {
  const router = useRouter();
  const [leaving, startLeaving] = useTransition();
  const { run, busy, failure } = useAction({ refresh: false });
  async function start(): Promise<void> {
    const { job, period } = await callApi<PeriodKey>("POST", "/example");
    startLeaving(() => router.push(decisionPath(job, period)));
  }
  return { start: () => run(start), busy: busy || leaving, failure };
}

function WayIn({
  way,
  icon: Icon,
  children,
}: {
  way: "example" | "import" | "connect";
  icon: LucideIcon;
  children: ReactNode;
}): ReactNode {
  const t = useTranslations("triage.welcome");
  return (
    <li className={clsx(PANEL, "flex flex-col gap-2 p-5")}>
      <Icon className="mb-1 size-6 text-accent" />
      <h2 className="text-lg font-semibold">{t(`${way}.title`)}</h2>
      <p className="mb-3 flex-1 text-sm text-muted">{t(`${way}.body`)}</p>
      {children}
    </li>
  );
}

export function Welcome({ example }: { example: Example }): ReactNode {
  const t = useTranslations("triage.welcome");
  return (
    <div className="mx-auto max-w-4xl space-y-8 py-4 sm:py-16">
      <div className="mx-auto max-w-xl text-center">
        <h1 className="text-2xl font-semibold tracking-tight sm:text-3xl">{t("title")}</h1>
        <p className="mt-3 text-lg text-muted">{t("lead")}</p>
      </div>
      <NeedsRole role="responder">
        <ul className="grid gap-4 md:grid-cols-3">
          <WayIn way="example" icon={FlaskConical}>
            <Button variant="primary" size="large" busy={example.busy} onClick={example.start}>
              {t(example.busy ? "example.running" : "example.action")}
            </Button>
          </WayIn>
          <WayIn way="import" icon={FileUp}>
            <Link href="/import" className={buttonClass({ size: "large" })}>
              {t("import.action")}
            </Link>
          </WayIn>
          <WayIn way="connect" icon={Plug}>
            <Link href="/connect" className={buttonClass({ size: "large" })}>
              {t("connect.action")}
            </Link>
          </WayIn>
        </ul>
      </NeedsRole>
      <FailureNotice failure={example.failure} />
    </div>
  );
}
