import type { Driver } from "./driver";
import type { NamedRow } from "./tables";

/** Both databases give and take the same values: a boolean, a time in Unix milliseconds, and bytes for a binary column. */
export interface StepDatabase {
  dialect: Driver["dialect"];
  /** Any one statement, with `?` for each parameter. */
  query<Row = NamedRow>(sql: string, ...parameters: (string | number | null)[]): Promise<Row[]>;
  /** Every row has the columns of the first. */
  insert(table: string, rows: NamedRow[]): Promise<void>;
}

/** A migration that SQL cannot say. It takes its turn among the SQL files by its name, and uses no model. */
export interface MigrationStep {
  name: string;
  /** What it counts, in the plural. */
  unit: string;
  /** The new tables, parents first. They are emptied when it starts from nothing, as after a restore of its first half. */
  fills: string[];
  total(database: StepDatabase): Promise<number>;
  /** Does the rows that follow the key `after`, or gives null if there are none. Its place commits with its changes. */
  slice(database: StepDatabase, after: string | null): Promise<{ last: string; count: number } | null>;
}
