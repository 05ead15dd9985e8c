import { ChevronDown, CircleUserRound, LogOut } from "lucide-react";
import { useTranslations } from "next-intl";
import { Popover } from "radix-ui";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { FailureNotice } from "@/components/ui/failure-notice";
import { KEY_CHOICES, THEMES, ZONE_CHOICES } from "@/components/ui/preferences";
import { useAction } from "@/components/ui/use-action";
import { LanguageSwitch, PreferenceSwitch } from "./preference-switch";
import { useReader } from "./reader";

async function signOut(): Promise<void> {
  await callApi("DELETE", "/session");
  location.assign("/sign-in");
}

export function AccountMenu(): ReactNode {
  const t = useTranslations("common.preferences");
  const roleName = useTranslations("common.role");
  const { name, role } = useReader();
  const { run, busy, failure } = useAction({ refresh: false });
  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Button variant="quiet">
          <CircleUserRound />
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
            {name} <span className="ml-1 text-sm font-normal text-muted">{roleName(role)}</span>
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
          <FailureNotice failure={failure} />
          <Button className="w-full" busy={busy} onClick={() => run(signOut)}>
            <LogOut />
            {t("signOut")}
          </Button>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
