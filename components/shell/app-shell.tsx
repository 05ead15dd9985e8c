"use client";

import { clsx } from "clsx";
import { Keyboard, ChevronDown, CircleUserRound, KeyRound, LogOut } from "lucide-react";
import { useTranslations } from "next-intl";
import { usePathname } from "next/navigation";
import { Popover } from "radix-ui";
import { useRef, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Dialog, DialogHost } from "@/components/ui/dialog";
import { Link } from "@/components/ui/link";
import { FailureNotice } from "@/components/ui/notice";
import { KEY_CHOICES, THEMES, ZONE_CHOICES } from "@/components/ui/preferences";
import { KEY_CAP, useKeys } from "@/components/ui/shortcuts";
import { useAction } from "@/components/ui/use-api";
import type { ConnectorView } from "@/lib/protocol/sources";
import type { WatcherHealth } from "@/lib/protocol/periods";
import { ConnectorsContext } from "./connectors";
import { useCurrentUser, CurrentUserContext, type CurrentUser } from "./current-user";
import { LiveProvider } from "./live";
import { FaultSign, LiveDot, TroubleBanner, useTrouble } from "./live-status";
import { Logo } from "./logo";
import { PasswordForm } from "./password-form";
import { LanguageSwitch, PreferenceSwitch } from "./preference-switch";

const PLACES = [
  { name: "triage", href: "/", within: /^\/(decision)?$/, role: "viewer" },
  { name: "handoffs", href: "/handoffs", within: /^\/(handoffs|shift)/, role: "viewer" },
  { name: "jobs", href: "/jobs", within: /^\/(jobs|connect)/, role: "viewer" },
  { name: "timeline", href: "/timeline", within: /^\/timeline/, role: "viewer" },
  { name: "figures", href: "/figures", within: /^\/figures/, role: "viewer" },
  { name: "plans", href: "/plans", within: /^\/plans/, role: "viewer" },
  { name: "import", href: "/import", within: /^\/import/, role: "responder" },
  { name: "health", href: "/health", within: /^\/health/, role: "viewer" },
  { name: "wall", href: "/wall", within: /^\/wall/, role: "viewer" },
  { name: "audit", href: "/audit", within: /^\/audit/, role: "lead" },
  { name: "settings", href: "/settings", within: /^\/settings/, role: "admin" },
] as const;

/** As many as fit one row of a phone. The others are under "More" there. */
const MAIN_PLACES = 4;
const PLACE =
  "rounded-md py-1.5 text-sm font-medium whitespace-nowrap text-muted hover:text-ink aria-[current]:bg-sunken aria-[current]:text-ink";

function Navigation(): ReactNode {
  const t = useTranslations("common.navigation");
  const path = usePathname();
  const { roles } = useCurrentUser();
  const places = PLACES.filter(({ role }) => roles.includes(role)).map(({ name, href, within }) => ({
    href,
    children: t(name),
    "aria-current": within.test(path) ? ("page" as const) : undefined,
  }));
  const more = places.slice(MAIN_PLACES);
  return (
    <nav
      aria-label={t("label")}
      className="flex flex-wrap max-xl:order-last max-xl:w-full max-xl:pb-1.5 md:gap-0.5 md:max-lg:-ml-1.5 lg:max-xl:-ml-2"
    >
      {places.map((place) => (
        <Link
          key={place.href}
          {...place}
          className={clsx(PLACE, "text-center max-md:grow md:px-1.5 lg:px-2", more.includes(place) && "max-md:hidden")}
        />
      ))}
      <Popover.Root>
        <Popover.Trigger
          aria-current={more.some((place) => place["aria-current"]) || undefined}
          className={clsx(PLACE, "flex grow items-center justify-center md:hidden")}
        >
          {t("more")}
          <ChevronDown className="size-3.5" />
        </Popover.Trigger>
        <Popover.Content
          aria-label={t("more")}
          align="end"
          sideOffset={6}
          className="z-40 flex w-48 flex-col rounded-xl border border-line bg-surface p-1.5 shadow-xl outline-none"
        >
          {more.map((place) => (
            <Popover.Close key={place.href} asChild>
              <Link {...place} className={clsx(PLACE, "flex min-h-11 items-center px-3")} />
            </Popover.Close>
          ))}
        </Popover.Content>
      </Popover.Root>
    </nav>
  );
}

const KEYS = { down: "j", up: "k", open: "Enter", search: "/", yes: "y", no: "n", cannotTell: "u", help: "?" } as const;

function KeyHelp(): ReactNode {
  const t = useTranslations("common.keys");
  const [open, setOpen] = useState(false);
  useKeys({ "?": () => setOpen(true) });
  const trigger = (
    <Button variant="quiet" aria-label={t("title")} aria-keyshortcuts="?" className="max-md:hidden">
      <Keyboard />
    </Button>
  );
  return (
    <Dialog title={t("title")} description={t("description")} trigger={trigger} open={open} onOpenChange={setOpen}>
      <dl className="divide-y divide-line text-sm">
        {(Object.keys(KEYS) as (keyof typeof KEYS)[]).map((meaning) => (
          <div key={meaning} className="flex justify-between py-2">
            <dt>{t(meaning)}</dt>
            <dd>
              <kbd className={KEY_CAP}>{KEYS[meaning]}</kbd>
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}

async function signOut(): Promise<void> {
  await callApi("DELETE", "/session");
  location.assign("/sign-in");
}

function AccountMenu(): ReactNode {
  const t = useTranslations("common.preferences");
  const roleName = useTranslations("common.role");
  const password = useTranslations("account.password");
  const { name, role, hasPassword } = useCurrentUser();
  const [changingPassword, setChangingPassword] = useState(false);
  const trigger = useRef<HTMLButtonElement>(null);
  const { run, busy, failure } = useAction({ refresh: false });

  function openPassword(): void {
    // The dialog gives the focus back to where it was, and the menu will be gone by then.
    trigger.current?.focus();
    setChangingPassword(true);
  }

  return (
    <Popover.Root>
      <Popover.Trigger asChild ref={trigger}>
        <Button icon={CircleUserRound} variant="quiet">
          <span className="max-w-32 truncate max-md:sr-only">{name}</span>
          <span className="sr-only">{t("title")}</span>
          <ChevronDown className="size-3.5" />
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={t("title")}
          align="end"
          sideOffset={6}
          collisionPadding={8}
          className="z-40 w-80 space-y-3 rounded-xl border border-line bg-surface p-4 shadow-xl outline-none"
        >
          <p className="font-semibold">
            {name} <span className="ml-1 text-sm font-normal whitespace-nowrap text-muted">{roleName(role)}</span>
          </p>
          <LanguageSwitch />
          <PreferenceSwitch
            name="zone"
            label={t("zone.label")}
            choices={ZONE_CHOICES}
            word={(zone) => t(`zone.${zone}`)}
          />
          <PreferenceSwitch
            name="theme"
            label={t("theme.label")}
            choices={THEMES}
            word={(theme) => t(`theme.${theme}`)}
          />
          <PreferenceSwitch
            name="keys"
            label={t("keys.label")}
            choices={KEY_CHOICES}
            word={(keys) => t(`keys.${keys}`)}
          />
          {hasPassword && (
            <Popover.Close asChild>
              <Button icon={KeyRound} className="w-full" aria-haspopup="dialog" onClick={openPassword}>
                {password("title")}
              </Button>
            </Popover.Close>
          )}
          <FailureNotice failure={failure} />
          <Button icon={LogOut} className="w-full" busy={busy} onClick={() => run(signOut)}>
            {t("signOut")}
          </Button>
        </Popover.Content>
      </Popover.Portal>
      <Dialog
        title={password("title")}
        description={password("description")}
        open={changingPassword}
        onOpenChange={setChangingPassword}
      >
        <PasswordForm />
      </Dialog>
    </Popover.Root>
  );
}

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

interface Props {
  user: CurrentUser;
  connectors: ConnectorView[];
  watcher: WatcherHealth;
  children: ReactNode;
}

export function AppShell({ user, connectors, watcher, children }: Props): ReactNode {
  const t = useTranslations("common.navigation");
  return (
    <CurrentUserContext value={user}>
      <ConnectorsContext value={connectors}>
        <LiveProvider watcher={watcher}>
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
      </ConnectorsContext>
    </CurrentUserContext>
  );
}
