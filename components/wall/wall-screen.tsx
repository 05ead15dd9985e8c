"use client";

import { clsx } from "clsx";
import { Lock, Tag, TriangleAlert } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useKindList } from "@/components/shell/live-status";
import { withQuery } from "@/components/ui/call-api";
import { PageTitle } from "@/components/ui/page-heading";
import { useDuration } from "@/components/ui/time";
import type { Progress } from "@/lib/protocol/health";
import type { Wall } from "@/lib/protocol/wall";
import { Board } from "./board";
import { SILENCE_MS, useSecondsSince, useWall } from "./use-wall";

function NoAccess(): ReactNode {
  const t = useTranslations("wall.refused");
  return (
    <div role="alert" className="m-auto flex max-w-[38em] flex-col items-center gap-[0.8em] text-center">
      <Lock className="text-[3em] text-muted" />
      <h1 className="text-[2em] font-semibold">{t("title")}</h1>
      <p className="leading-normal text-muted">{t("body")}</p>
      <a href={withQuery("/sign-in", { next: location.pathname + location.search })} className="link">
        {t("signIn")}
      </a>
    </div>
  );
}

export type Trouble = "lost" | "watcher" | "catchingUp";

const catchUpOf = (wall: Wall | null): Progress | undefined => wall?.health.find((part) => part.catchingUp)?.catchingUp;

function Banner({ trouble, wall }: { trouble: Trouble; wall: Wall | null }): ReactNode {
  const t = useTranslations("wall.trouble");
  return (
    <div role="alert" className="flex min-w-0 flex-1 items-center gap-x-[1em] portrait:basis-full portrait:flex-wrap">
      <h1 className="flex shrink-0 items-center gap-[0.3em] text-[2.3em] font-bold">
        <TriangleAlert />
        {t(`${trouble}.title`)}
      </h1>
      <p className="text-[1.1em] font-semibold text-balance">
        {t(`${trouble}.body`, { done: 0, total: 0, ...catchUpOf(wall) })}
      </p>
    </div>
  );
}

/** "No job is stopped" would read as "all is well", so it is said only when no work waits either. */
function Summary({ wall: { stoppedJobs, stoppedPlans, jobs, tag } }: { wall: Wall }): ReactNode {
  const t = useTranslations("wall");
  if (tag?.jobs === 0) return <span className="tone-amber text-tone">{t("unknownTag")}</span>;
  if (stoppedJobs === 0 && stoppedPlans > 0) return t("stoppedPlans", { count: stoppedPlans });
  if (stoppedJobs === 0 && jobs.waiting) return t("onlyWaiting", { count: jobs.waiting });
  return t("summary", { stopped: stoppedJobs });
}

function Headline({ wall }: { wall: Wall | null }): ReactNode {
  const t = useTranslations();
  const faults = useKindList(wall?.health ?? [], "error");
  const unheard = useKindList(wall?.health ?? [], "unknown");
  const noChannel = wall?.health.some(({ missing }) => missing);
  const doubts = [noChannel && t("health.noChannel"), unheard && t("health.unheard", { kinds: unheard })]
    .filter(Boolean)
    .join(" · ");
  return (
    <>
      <h1 className="flex shrink-0 items-center gap-[0.4em] text-[2em] font-semibold tracking-tight portrait:basis-full portrait:text-[1.5em]">
        <a href={wall?.tag ? withQuery("/", { tag: wall.tag.name }) : "/"} className="shrink-0">
          <img src="/icon.svg" alt="Resumegate" className="size-[1.2em]" />
        </a>
        {wall ? <Summary wall={wall} /> : t("wall.connecting")}
      </h1>
      <div role="status" className="flex min-w-0 flex-1 landscape:justify-end">
        {faults ? (
          <p
            data-fault
            className="flex items-center gap-[0.4em] rounded-[0.4em] bg-red-700 px-[0.6em] py-[0.3em] text-[1.1em] font-semibold text-white"
          >
            <TriangleAlert />
            {t("health.sign", { kinds: faults })}
          </p>
        ) : (
          doubts && <p className="text-[0.8em] text-muted">{doubts}</p>
        )}
      </div>
    </>
  );
}

function WallHeader({ wall, age, trouble }: { wall: Wall | null; age: number; trouble: Trouble | null }): ReactNode {
  const t = useTranslations("wall");
  const duration = useDuration();
  // With the watcher stopped, fresh reads still come, but what they say is only as new as its last pass.
  const passAt = trouble === "watcher" && wall?.health.find(({ kind }) => kind === "watcher")?.at;
  const behind = wall && passAt ? Math.round((Date.parse(wall.at) - Date.parse(passAt)) / 1000) : 0;
  return (
    <header
      className={clsx(
        "flex min-h-[3.8em] shrink-0 items-center gap-x-[1em] gap-y-[0.3em] portrait:flex-wrap",
        trouble && "rounded-[0.5em] bg-red-700 px-[0.8em] py-[0.3em] text-white",
      )}
    >
      {trouble ? <Banner trouble={trouble} wall={wall} /> : <Headline wall={wall} />}
      {wall?.tag && (
        <p data-tag className="flex max-w-[12em] min-w-0 items-center gap-[0.3em] text-[1.4em] font-semibold">
          <Tag />
          <span className="truncate">{wall.tag.name}</span>
        </p>
      )}
      <p data-age className={clsx("shrink-0 text-[1.1em] tabular-nums", trouble ? "font-bold" : "text-muted")}>
        {wall ? t(passAt ? "checked" : "age", { duration: duration(age + behind) }) : t("never")}
      </p>
    </header>
  );
}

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
  const notWatching = catchUpOf(wall) ? "catchingUp" : "watcher";
  const trouble: Trouble | null = lost ? "lost" : wall && !watching ? notWatching : null;

  return (
    <main data-wall={trouble ?? status} data-read-at={wall?.at} className={SCREEN}>
      <PageTitle>
        {trouble ? t(`trouble.${trouble}.title`) : [t("title"), wall?.tag?.name].filter(Boolean).join(" · ")}
      </PageTitle>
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
