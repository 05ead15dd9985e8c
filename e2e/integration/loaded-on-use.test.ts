import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CONNECTORS } from "@/lib/connectors/connectors";
import { freePort } from "../support/free-port";
import { startServer } from "../support/server";
import { newStop } from "../support/stops";

const sourcesOf: Record<string, string[]> = JSON.parse(
  readFileSync(join(import.meta.dirname, "../../dist/sources.json"), "utf8"),
);

const PART = new RegExp(
  `^lib/connectors/(${CONNECTORS.map(({ kind }) => kind).join("|")})/|^node_modules/(@kubernetes|@modelcontextprotocol)/`,
);
/** What Settings and the route table need of every connector. */
const DECLARATION = /^lib\/connectors\/\w+\/(connector|settings|inputs|words|say)\.ts$/;

test("a server loads a connector's work, and the MCP library, only once it is used", async () => {
  const folder = mkdtempSync(join(tmpdir(), "resumegate-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const list = join(folder, "loads");
  const hook = join(import.meta.dirname, "../support/list-loads.mjs");
  const server = await startServer({ nodeFlags: ["--import", hook], env: { TEST_LOADS: list } });
  onTestFinished(server.stop);
  function loaded(): string[] {
    const addresses = readFileSync(list, "utf8");
    const sources = Object.entries(sourcesOf).flatMap(([chunk, inputs]) => (addresses.includes(chunk) ? inputs : []));
    const parts = sources.filter((source) => !DECLARATION.test(source)).map((source) => PART.exec(source));
    return [...new Set(parts.flatMap((found) => found?.[1] ?? found?.[2] ?? []))].sort();
  }

  await (await newStop(server)).answer();
  await server.ok("GET", "/sources");
  await server.ok("GET", "/openapi.json");
  expect(loaded()).toEqual([]);

  // Nothing listens there, but trying it is a use.
  const url = `http://127.0.0.1:${await freePort()}`;
  await server.api("POST", "/airflow", { body: { name: "airflow", url, signIn: "token", token: "any" } });
  expect(loaded()).toEqual(["airflow"]);

  await server.api("POST", "/kubernetes", { body: { name: "cluster", access: "kubeconfig", kubeconfig: "{}" } });
  expect(loaded()).toEqual(["@kubernetes", "airflow", "kubernetes"]);

  const { token } = await server.ok("POST", "/tokens", { body: { kind: "assistant", name: "helper" } });
  await fetch(`${server.url}/mcp`, { method: "POST", headers: { authorization: `Bearer ${token}` }, body: "{}" });
  expect(loaded()).toEqual(["@kubernetes", "@modelcontextprotocol", "airflow", "kubernetes"]);
});
