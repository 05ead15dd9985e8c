import { useTranslations } from "next-intl";
import { useDuration } from "@/components/ui/use-duration";

/** Words how far a host's clock is from the server's. */
export function useClockGap(): (host: string, aheadSeconds: number) => string {
  const t = useTranslations("health.clock");
  const duration = useDuration();
  return (host, aheadSeconds) =>
    t(aheadSeconds > 0 ? "ahead" : "behind", { host, gap: duration(Math.abs(aheadSeconds)) });
}
