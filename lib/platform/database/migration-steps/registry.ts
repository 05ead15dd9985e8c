import type { MigrationStep } from "@/lib/platform/database/migration-step";

export const MIGRATION_STEPS: MigrationStep[] = [];
