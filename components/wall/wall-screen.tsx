"use client";

import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { PageTitle } from "@/components/ui/page-title";
import { Board } from "./board";
import { SILENCE_MS } from "./follow-wall";
import { NoAccess } from "./no-access";
import { useSecondsSince, useWall } from "./use-wall";
import { WallHeader, type Trouble } from "./wall-header";

// Everything inside is sized in em, so the picture is the same on a screen of any size.
const SCREEN =
  "flex flex-col gap-[0.7em] p-[0.9em] leading-tight [&_.lucide]:size-[1em] " +
  "landscape:h-dvh landscape:text-[min(1.5vw,2.667vh)] portrait:min-h-dvh portrait:text-[max(13px,min(3vw,1.5vh))]";

export function WallScreen(): ReactNode {
  const t = useTranslations("wall");
  const { status, wall, receivedAt } = useWall();
  const age = useSecondsSince(receivedAt);
  // The age counts too, because timers stand still while a screen sleeps.
  const lost = status === "lost" || (wall !== null && age * 1000 > SILENCE_MS);
  const watching = wall?.health.some(({ kind, status }) => kind === "watcher" && status === "ok");
  const trouble: Trouble | null = lost ? "lost" : wall && !watching ? "watcher" : null;

  return (
    <main data-wall={trouble ?? status} data-read-at={wall?.at} className={SCREEN}>
      <PageTitle>{trouble ? t(`trouble.${trouble}.title`) : t("title")}</PageTitle>
      {status === "refused" ? (
        <NoAccess />
      ) : (
        <>
          <WallHeader wall={wall} age={age} trouble={trouble} />
          <div data-board className={clsx("flex min-h-0 flex-1 flex-col gap-[0.7em]", trouble && "grayscale")}>
            {wall && <Board wall={wall} />}
          </div>
        </>
      )}
    </main>
  );
}
