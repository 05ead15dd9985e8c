import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";

const OUTPUT = "lib/db/generated";
const models = readFileSync("prisma/models.prisma", "utf8");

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
  execFileSync(process.execPath, ["node_modules/prisma/build/index.js", "generate", "--schema", schema], {
    stdio: ["ignore", "ignore", "inherit"],
    // Generating does not use the schema engine, but Prisma downloads it unless this names some executable.
    env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" },
  });
}
