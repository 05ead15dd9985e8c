import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Logo } from "@/components/shell/logo";
import { LanguageSwitch } from "@/components/shell/preference-switch";
import { PANEL } from "@/components/ui/card";
import { PageTitle } from "@/components/ui/page-title";

/** The frame of the pages that a person sees before they are signed in. */
export function Entrance({ title, lead, children }: { title: string; lead: string; children: ReactNode }): ReactNode {
  return (
    <main className="mx-auto flex min-h-dvh max-w-md flex-col items-center justify-center gap-6 px-4 py-10">
      <PageTitle>{title}</PageTitle>
      <Logo />
      <div className={clsx(PANEL, "w-full space-y-5 p-6")}>
        <div>
          <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
          <p className="mt-1 text-sm text-muted">{lead}</p>
        </div>
        {children}
      </div>
      <LanguageSwitch hideLabel />
    </main>
  );
}
