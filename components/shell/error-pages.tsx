"use client";

import { SearchX, TriangleAlert } from "lucide-react";
import { useTranslations } from "next-intl";
import { useEffect, type ReactNode } from "react";
import { Button, buttonClass } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Mono } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { PageTitle } from "@/components/ui/page-heading";

const ASK_EVERY_MS = 3000;

/** Reloads once the server, having failed this page, serves it again. A fault in the browser alone never starts a loop. */
function useReloadOnRecovery(): void {
  useEffect(() => {
    let [hasFailed, isShown] = [false, true];
    async function watch(): Promise<void> {
      while (isShown) {
        const reply = await fetch(location.href, { method: "HEAD", cache: "no-store" }).catch(() => null);
        if (reply?.ok) return hasFailed && isShown ? location.reload() : undefined;
        hasFailed = true;
        await new Promise((resolve) => setTimeout(resolve, ASK_EVERY_MS));
      }
    }
    void watch();
    return () => void (isShown = false);
  }, []);
}

export function NotFound(): ReactNode {
  const t = useTranslations("common.notFound");
  return (
    <EmptyState wholePage icon={SearchX} title={t("title")}>
      <PageTitle>{t("title")}</PageTitle>
      <p>{t("body")}</p>
      <Link href="/" className={buttonClass({ variant: "primary" })}>
        {t("toTriage")}
      </Link>
    </EmptyState>
  );
}

export function PageFailed({ error }: { error: Error & { digest?: string } }): ReactNode {
  const t = useTranslations("common.failed");
  useReloadOnRecovery();
  return (
    <EmptyState wholePage icon={TriangleAlert} tone="tone-red" title={t("title")}>
      <PageTitle>{t("title")}</PageTitle>
      <p>{t("body")}</p>
      {error.digest && <Mono>{error.digest}</Mono>}
      <Button variant="primary" onClick={() => location.reload()}>
        {t("retry")}
      </Button>
    </EmptyState>
  );
}
