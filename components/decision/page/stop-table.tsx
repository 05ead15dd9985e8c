import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { STATE_LOOKS } from "@/components/periods/state-look";
import { Card } from "@/components/ui/card";
import { STOPPED_STATES } from "@/lib/rules/decision/types";

export function StopTable(): ReactNode {
  const t = useTranslations("decision.table");
  const states = useTranslations("states");
  const { decision } = useDecisionPage();
  return (
    <Card flush title={t("title")}>
      <table className="w-full table-fixed text-left text-xs/4.5 [&_:is(td,th)]:px-2 [&_:is(td,th)]:align-top [&_td:last-child]:pr-4">
        <thead className="text-muted">
          <tr className="*:pb-1.5 *:font-medium">
            <th scope="col" className="pl-4!">
              {t("state")}
            </th>
            <th scope="col">{t("lookAt")}</th>
            <th scope="col">{t("then")}</th>
          </tr>
        </thead>
        <tbody>
          {STOPPED_STATES.map((state) => {
            const { icon: Icon, tone } = STATE_LOOKS[state];
            const current = state === decision.state;
            return (
              <tr
                key={state}
                aria-current={current || undefined}
                className={clsx("border-t border-line *:py-2", tone, current ? "bg-tone-soft" : "text-muted")}
              >
                <th
                  scope="row"
                  className={clsx("pl-4! font-medium", current && "text-tone shadow-[inset_3px_0_var(--tone)]")}
                >
                  <span className="flex gap-1.5">
                    <Icon className="mt-0.5 size-3.5" />
                    <span>
                      {states(state === "unknown" ? "unknownGroup" : `state.${state}`)}
                      {current && <span className="block font-semibold text-ink">{t("thisOne")}</span>}
                    </span>
                  </span>
                </th>
                <td>{t(`${state}.lookAt`)}</td>
                <td>{t(`${state}.then`)}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
      <p className="border-t border-line px-4 py-2 text-xs text-muted">{t("credit")}</p>
    </Card>
  );
}
