import { useTranslations } from "next-intl";
import { useId, type ReactNode } from "react";
import type { Preferences } from "@/components/ui/preferences";
import { usePreferences } from "@/components/ui/preferences-context";
import { LOCALE_NAMES, LOCALES } from "@/lib/i18n/locales";

interface Props<Name extends keyof Preferences> {
  name: Name;
  label: string;
  choices: readonly Preferences[Name][];
  word: (choice: Preferences[Name]) => string;
  hideLabel?: boolean;
}

export function PreferenceSwitch<Name extends keyof Preferences>(props: Props<Name>): ReactNode {
  const { name, label, choices, word, hideLabel } = props;
  const preferences = usePreferences();
  const group = useId();
  return (
    <fieldset>
      <legend className={hideLabel ? "sr-only" : "mb-1 text-xs font-medium text-muted"}>{label}</legend>
      <div className="flex gap-0.5 rounded-lg bg-sunken p-0.5">
        {choices.map((choice) => (
          <label
            key={choice}
            className="relative flex min-h-7 flex-1 items-center justify-center rounded-md border border-transparent px-2.5 text-sm whitespace-nowrap text-muted has-checked:border-edge has-checked:bg-surface has-checked:text-ink has-focus-visible:outline-2 has-focus-visible:outline-accent"
          >
            <input
              type="radio"
              name={group}
              checked={preferences[name] === choice}
              onChange={() => preferences.choose(name, choice)}
              className="absolute inset-0 size-full cursor-pointer opacity-0"
            />
            {word(choice)}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function LanguageSwitch({ hideLabel }: { hideLabel?: boolean }): ReactNode {
  const t = useTranslations("common.preferences");
  return (
    <PreferenceSwitch
      name="locale"
      label={t("language")}
      choices={LOCALES}
      word={(locale) => LOCALE_NAMES[locale]}
      hideLabel={hideLabel}
    />
  );
}
