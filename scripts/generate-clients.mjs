import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";

const OUTPUT = "lib/platform/database/generated";
// The one source of both clients. The tables themselves come from prisma/migrations.
const models = readdirSync("prisma/models", { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".prisma"))
  .map((file) => readFileSync(`prisma/models/${file}`, "utf8"))
  .join("\n");

rmSync(OUTPUT, { recursive: true, force: true });
mkdirSync(OUTPUT, { recursive: true });

for (const provider of ["sqlite", "postgresql"]) {
  const schema = `${OUTPUT}/${provider}.prisma`;
  const header = `
    datasource db {
      provider = "${provider}"
    }
    generator client {
      provider            = "prisma-client"
      output              = "./${provider}"
      moduleFormat        = "esm"
      compilerBuild       = "small"
      importFileExtension = ""
    }
  `;
  writeFileSync(schema, `${header}\n${models}`);
  execFileSync("npm", ["exec", "--no", "--", "prisma", "generate", "--schema", schema], {
    stdio: ["ignore", "ignore", "inherit"],
    shell: process.platform === "win32",
    // Generating does not use the schema engine, but Prisma downloads it unless this names some executable.
    env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" },
  });
}
