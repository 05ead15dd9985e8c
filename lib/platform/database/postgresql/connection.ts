import type { ClientBase } from "pg";
import {
  PAGE_ROWS,
  columnList,
  parentsFirst,
  quoted,
  type Table,
  type Tables,
  type Values,
} from "@/lib/platform/database/tables";

const CATALOGUE = `
  SELECT t.relname AS "name",
    (SELECT json_agg(json_build_object('name', attname, 'type', CASE
        WHEN atttypid = 'boolean'::regtype THEN 'boolean'
        WHEN atttypid IN ('timestamp'::regtype, 'timestamptz'::regtype) THEN 'time'
        ELSE 'plain' END) ORDER BY attnum)
     FROM pg_attribute WHERE attrelid = t.oid AND attnum > 0 AND NOT attisdropped) AS "columns",
    ARRAY(SELECT p.relname::text FROM pg_constraint c JOIN pg_class p ON p.oid = c.confrelid
          WHERE c.conrelid = t.oid AND c.contype = 'f') AS "parents",
    (SELECT max(pg_sequence_last_value(s.oid))::float8 FROM pg_depend d JOIN pg_class s ON s.oid = d.objid
     WHERE d.classid = 'pg_class'::regclass AND d.refobjid = t.oid AND s.relkind = 'S') AS "lastId"
  FROM pg_class t JOIN pg_namespace n ON n.oid = t.relnamespace
  WHERE t.relkind = 'r' AND n.nspname = current_schema() ORDER BY t.relname`;

export function postgresqlTables(client: ClientBase): Tables {
  return {
    list: async () => parentsFirst((await client.query<Table>(CATALOGUE)).rows),
    async count(table) {
      const { rows } = await client.query<{ count: string }>(`SELECT count(*) FROM ${quoted(table.name)}`);
      return Number(rows[0]?.count);
    },
    async *pages(table) {
      const columns = table.columns.map(({ name, type }) =>
        type === "time" ? `round(extract(epoch FROM ${quoted(name)}) * 1000)::float8` : quoted(name),
      );
      await client.query(`DECLARE pages NO SCROLL CURSOR FOR SELECT ${columns.join(", ")} FROM ${quoted(table.name)}`);
      for (;;) {
        const { rows } = await client.query<Values>({ text: `FETCH ${PAGE_ROWS} FROM pages`, rowMode: "array" });
        if (rows.length === 0) break;
        yield rows;
      }
      await client.query("CLOSE pages");
    },
    async insert(table, rows) {
      const records = rows.map((row) =>
        Object.fromEntries(
          table.columns.map(({ name, type }, at) => {
            const value = row[at];
            return [name, type === "time" && typeof value === "number" ? new Date(value) : value];
          }),
        ),
      );
      const [name, columns] = [quoted(table.name), columnList(table)];
      await client.query(
        `INSERT INTO ${name} (${columns}) SELECT ${columns} FROM json_populate_recordset(NULL::${name}, $1::json)`,
        [JSON.stringify(records)],
      );
    },
    async continueIds({ name, lastId }) {
      if (lastId) await client.query(`SELECT setval(pg_get_serial_sequence($1, 'id'), $2)`, [quoted(name), lastId]);
    },
  };
}
