import { execFile } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

/** Outside the project, because together they take gigabytes. */
export const PROGRAMS = process.env.TEST_PROGRAMS ?? join(homedir(), ".cache/resumegate-tests");

const fromCondaForge =
  (...packages: string[]) =>
  (folder: string) => [
    "micromamba",
    "create",
    "-qy",
    "-p",
    folder,
    "--override-channels",
    "-c",
    "conda-forge",
    ...packages,
  ];

const INSTALLS = {
  airflow: fromCondaForge("python=3.12", "apache-airflow-core=3.1.8", "sqlalchemy<2.1"),
  kubernetes: fromCondaForge("kubernetes-server=1.34.3", "kubernetes-client", "etcd"),
  powershell: fromCondaForge("powershell"),
};

/** The folder in which another maker's program is installed. The first call installs it. */
export async function installed(name: keyof typeof INSTALLS): Promise<string> {
  const folder = join(PROGRAMS, name);
  const mark = `${folder}.installed`;
  if (existsSync(mark)) return folder;
  mkdirSync(PROGRAMS, { recursive: true });
  const [command, ...rest] = INSTALLS[name](folder);
  await promisify(execFile)(command!, rest);
  writeFileSync(mark, "");
  return folder;
}

export const programsOf = async (name: keyof typeof INSTALLS): Promise<string> => join(await installed(name), "bin");
