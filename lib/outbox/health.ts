import type { PartHealth } from "@/lib/health/views";

/** The sender, and each channel. */
export const outboxHealth: (now: Date) => Promise<PartHealth[]> = async () => [];
