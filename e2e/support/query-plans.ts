// Catches the statements that this process sends, and asks the database how it goes about each.
import Sqlite from "better-sqlite3";
import pg from "pg";
import { vi } from "vitest";
import { sqliteFile, type Place } from "@/lib/platform/database/connection";
import { SESSION_SETTINGS } from "@/lib/platform/database/postgresql/session";

interface Sent {
  sql: string;
  values: unknown[];
}

interface Reading {
  plan: string[];
  /** The tables that it goes through from end to end. */
  scanned: string[];
  /** Whether it goes through a job's history with no bound on the time. */
  wholeHistory: boolean;
  /** The rows and index entries that it looks at. Only a SELECT is run to count them. */
  visited: number;
}

/** The tables that grow with every run or stop. */
const GROWING = ["Period", "Run", "Record", "Stop", "Act", "Order", "Probe", "PeriodNeed", "AuditEntry"];
const isChange = (sql: string) => /\b(INSERT INTO|UPDATE "|UPDATE `|DELETE FROM)/.test(sql);

/** Each different statement, with the values that it had last. */
export async function statementsOf(work: () => Promise<unknown>): Promise<Sent[]> {
  const memory = new Sqlite(":memory:");
  const statement = Object.getPrototypeOf(memory.prepare("SELECT 1")) as Sqlite.Statement<unknown[]>;
  memory.close();
  const onSqlite = (["all", "get", "run", "iterate"] as const).map((method) => vi.spyOn(statement, method));
  const onPostgresql = vi.spyOn(pg.Client.prototype, "query");
  try {
    await work();
    const sent: Sent[] = [
      ...onSqlite.flatMap(({ mock }) =>
        mock.calls.map((values, at) => ({
          sql: (mock.contexts[at] as Sqlite.Statement).source,
          values: values.flat(),
        })),
      ),
      ...(onPostgresql.mock.calls as any[][]).map(([query, values]) => ({
        sql: query.text ?? query,
        values: Array.isArray(values) ? values : (query.values ?? []),
      })),
    ];
    const wanted = sent.filter(({ sql }) => /^\s*(SELECT|WITH|INSERT|UPDATE|DELETE)\b/.test(sql));
    return [...new Map(wanted.map((each) => [each.sql, each])).values()];
  } finally {
    for (const spy of [...onSqlite, onPostgresql]) spy.mockRestore();
  }
}

function readOnSqlite(file: string, statements: Sent[]): Reading[] {
  const [plain, counting] = [new Sqlite(file, { readonly: true }), new Sqlite(file, { readonly: true })];
  let visited = 0;
  // SQLite keeps no count. So a view stands in for each table, with a first condition that every index can test.
  counting.function("visit", { deterministic: true, varargs: true }, () => ++visited);
  for (const table of GROWING)
    counting.exec(`CREATE TEMP VIEW "${table}" AS SELECT * FROM main."${table}" WHERE visit(rowid)`);
  const partial = plain
    .prepare(`SELECT name FROM sqlite_schema WHERE type = 'index' AND sql LIKE '%WHERE%'`)
    .pluck()
    .all();
  try {
    return statements.map(({ sql, values }) => {
      const steps = plain.prepare<unknown[], { detail: string }>(`EXPLAIN QUERY PLAN ${sql}`).all(values);
      const plan = steps.map(({ detail }) => detail);
      const tableOf = (name: string) => new RegExp(`"(\\w+)" (?:AS )?${name}\\b`).exec(sql)?.[1] ?? name;
      const scanned = plan.flatMap((step) => {
        const [, name, index] = /^SCAN (?:main\.)?(\w+)(?: USING (?:COVERING )?INDEX (\w+))?/.exec(step) ?? [];
        return name && !partial.includes(index) ? tableOf(name) : [];
      });
      visited = 0;
      if (!isChange(sql)) counting.prepare(sql.replaceAll("`main`.", "")).all(values);
      return { plan, scanned, visited, wholeHistory: plan.some((step) => step.endsWith("Period_history (jobId=?)")) };
    });
  } finally {
    plain.close();
    counting.close();
  }
}

const nodesOf = (node: any): any[] => [node, ...(node.Plans ?? []).flatMap(nodesOf)];

function visitedBy(node: any): number {
  const counts = ["Actual Rows", "Rows Removed by Filter", "Rows Removed by Index Recheck"];
  return counts.reduce((sum, count) => sum + (node[count] ?? 0) * (node["Actual Loops"] ?? 0), 0);
}

async function readOnPostgresql(connectionString: string, statements: Sent[]): Promise<Reading[]> {
  // With the server's own settings, which bear on the plans.
  const client = new pg.Pool({ ...SESSION_SETTINGS, connectionString, max: 1 });
  try {
    // To go through a table of a few pages is the best plan for it.
    const { rows: large } = await client.query(
      `SELECT relname FROM pg_class WHERE relkind = 'r' AND pg_relation_size(oid) > 10 * 8192`,
    );
    const readings: Reading[] = [];
    for (const { sql, values } of statements) {
      const { rows } = await client.query(`EXPLAIN (ANALYZE ${!isChange(sql)}, FORMAT JSON) ${sql}`, values);
      const nodes = nodesOf(rows[0]["QUERY PLAN"][0].Plan).filter((node) => node["Actual Loops"] !== 0);
      const scans = nodes.filter((node) => node["Node Type"] === "Seq Scan").map((node) => node["Relation Name"]);
      readings.push({
        plan: nodes.map((node) =>
          ["Node Type", "Relation Name", "Index Name", "Index Cond"].flatMap((key) => node[key] ?? []).join(" "),
        ),
        scanned: scans.filter((table) => large.some(({ relname }) => relname === table)),
        wholeHistory: nodes.some(
          (node) => node["Index Name"] === "Period_history" && !node["Index Cond"]?.includes("sortAt"),
        ),
        visited: nodes.reduce((sum, node) => sum + (GROWING.includes(node["Relation Name"]) ? visitedBy(node) : 0), 0),
      });
    }
    return readings;
  } finally {
    await client.end();
  }
}

/** Without Prisma's list of every column. */
const shortened = (sql: string) =>
  sql
    .replace(/(`main`|"public")\./g, "")
    .replace(/\s+/g, " ")
    .replace(/^SELECT \S+\.\S+(, \S+)+ FROM/, "SELECT … FROM");

/** Those of the statements whose cost grows with history, each with the reason and its plan. */
export async function growingStatements({ dataDir, databaseUrl }: Place, statements: Sent[], mostRows: number) {
  const readings = databaseUrl
    ? await readOnPostgresql(databaseUrl, statements)
    : readOnSqlite(sqliteFile(dataDir), statements);
  return readings.flatMap(({ plan, scanned, wholeHistory, visited }, at) => {
    const { sql } = statements[at]!;
    const faults = [
      ...scanned.filter((table) => GROWING.includes(table)).map((table) => `scans ${table}`),
      ...(wholeHistory && !/\bLIMIT\b/.test(sql) ? ["ranges over a job's whole history"] : []),
      ...(visited > mostRows ? [`visits ${visited} rows`] : []),
    ];
    return faults.length > 0 ? { faults: faults.join(", "), sql: shortened(sql), plan } : [];
  });
}
