import { readFileSync, readdirSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { expect, test } from "vitest";
import { CONNECTORS } from "./connectors";

const ROOT = join(import.meta.dirname, "../..");
const NO_SOURCE = /\.test\.ts$|\/(testing|generated)\/|^lib\/i18n\//;

const sourceFiles = ["app", "components", "lib", "prisma/models", "scripts"]
  .flatMap((top) => readdirSync(join(ROOT, top), { recursive: true }).map((file) => `${top}/${file}`))
  .map((file) => file.replaceAll(sep, "/"))
  .filter((file) => !NO_SOURCE.test(file) && statSync(join(ROOT, file)).isFile());

test.each(CONNECTORS.map(({ kind }) => kind))("outside its own folders, at most four source files name %s", (kind) => {
  const naming = sourceFiles.filter(
    (file) =>
      !file.includes(`/${kind}/`) && `${file} ${readFileSync(join(ROOT, file), "utf8")}`.toLowerCase().includes(kind),
  );
  expect(naming).toContain("lib/connectors/registry.ts");
  expect(naming.length, naming.join("\n")).toBeLessThanOrEqual(4);
  expect(naming.filter((file) => /^lib\/(core|features|platform|protocol|views)\//.test(file))).toEqual([]);
});
