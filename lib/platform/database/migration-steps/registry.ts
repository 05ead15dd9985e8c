import type { MigrationStep } from "@/lib/platform/database/migration-step";
import { packRuns } from "./pack-runs";

export const MIGRATION_STEPS: MigrationStep[] = [packRuns];
