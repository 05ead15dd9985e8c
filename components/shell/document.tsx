"use client";

import { NextIntlClientProvider } from "next-intl";
import { usePathname } from "next/navigation";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import { useEffect, useMemo, useState, type ReactNode } from "react";
import { browserZone } from "@/components/ui/local-time";
import { Clock } from "@/components/ui/time";

// Imported here, the messages travel once in a cached script and not with every page.
import { MESSAGES } from "@/lib/i18n/messages";
import { cookieName, type Preferences } from "@/components/ui/preferences";
import { PreferencesContext, type PreferencesControl } from "@/components/ui/preferences-context";
import { useBrowserValue } from "@/components/ui/use-browser-value";

const YEAR_SECONDS = 365 * 86_400;

function remember(name: keyof Preferences, value: string): void {
  document.cookie = `${cookieName(name)}=${encodeURIComponent(value)}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
}

interface Props {
  stored: Preferences;
  serverNow: number;
  children: ReactNode;
}

export function Document({ stored, serverNow, children }: Props): ReactNode {
  const [chosen, setChosen] = useState(stored);
  const ownZone = useBrowserValue(browserZone, stored.ownZone);
  useEffect(() => remember("ownZone", ownZone), [ownZone]);
  const locale = (usePathname() === "/wall" && chosen.wallLocale) || chosen.locale;

  const preferences = useMemo<PreferencesControl>(
    () => ({
      ...chosen,
      locale,
      ownZone,
      choose(name, value) {
        // A language that a person chooses is for the wall too.
        const change = { [name]: value, ...(name === "locale" && { wallLocale: "" as const }) };
        for (const [changed, to] of Object.entries(change)) remember(changed as keyof Preferences, to);
        setChosen((last) => ({ ...last, ...change }));
      },
    }),
    [chosen, locale, ownZone],
  );

  return (
    <html lang={locale} data-theme={chosen.theme}>
      <body>
        <NextIntlClientProvider locale={locale} messages={MESSAGES[locale]} timeZone="UTC">
          <PreferencesContext value={preferences}>
            <Clock serverNow={serverNow}>
              <NuqsAdapter>{children}</NuqsAdapter>
            </Clock>
          </PreferencesContext>
        </NextIntlClientProvider>
      </body>
    </html>
  );
}
