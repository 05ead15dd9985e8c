"use client";

import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { DialogHost } from "@/components/ui/dialog-host";
import { Link } from "@/components/ui/link";
import { AccountMenu } from "./account-menu";
import { FaultSign } from "./fault-sign";
import { KeyHelp } from "./key-help";
import { LiveProvider } from "./live-provider";
import { LiveDot, TroubleBanner, useTrouble } from "./live-status";
import { Logo } from "./logo";
import { Navigation } from "./navigation";
import { ReaderContext, type Reader } from "./reader";

const COLUMN = "mx-auto w-full max-w-7xl px-4 sm:px-6";

/** Loses its colour when updates stop, so that an old green is not taken for today's. */
function Main({ children }: { children: ReactNode }): ReactNode {
  return (
    <main
      id="main"
      className={clsx(COLUMN, "space-y-4 pt-4 pb-16 sm:pt-5 print:max-w-none print:p-0", useTrouble() && "grayscale")}
    >
      {children}
    </main>
  );
}

export function AppShell({ reader, children }: { reader: Reader; children: ReactNode }): ReactNode {
  const t = useTranslations("common.navigation");
  return (
    <ReaderContext value={reader}>
      <LiveProvider>
        <DialogHost>
          <TroubleBanner />
          <header className="border-b border-line bg-surface print:hidden">
            <a href="#main" className="fixed top-2 left-2 z-50 rounded-md bg-surface px-3 py-2 not-focus:sr-only">
              {t("skip")}
            </a>
            <div className={clsx(COLUMN, "flex flex-wrap items-center gap-x-5")}>
              <Link href="/" className="flex h-12 items-center">
                <Logo />
              </Link>
              <Navigation />
              <div className="-mr-3 ml-auto flex items-center">
                <LiveDot />
                <KeyHelp />
                <AccountMenu />
              </div>
            </div>
          </header>
          <FaultSign />
          <Main>{children}</Main>
        </DialogHost>
      </LiveProvider>
    </ReaderContext>
  );
}
