import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

/** Outside the project, because together they take gigabytes. */
export const PROGRAMS = process.env.TEST_PROGRAMS ?? join(homedir(), ".cache/resumegate-tests");

const run = promisify(execFile);

function fromCondaForge(...packages: string[]) {
  return (folder: string) =>
    run("micromamba", ["create", "-qy", "-p", folder, "--override-channels", "-c", "conda-forge", ...packages]);
}

/** Test files that run side by side may each install it, so it is moved into place whole. */
function fromNpm(name: string) {
  return async (folder: string) => {
    const own = mkdtempSync(`${folder}-`);
    try {
      await run("npm", ["install", "--prefix", own, "--ignore-scripts", "--no-audit", "--no-save", name]);
      if (!existsSync(folder)) renameSync(own, folder);
    } finally {
      rmSync(own, { recursive: true, force: true });
    }
  };
}

const INSTALLS = {
  airflow: fromCondaForge("python=3.12", "apache-airflow-core=3.1.8", "sqlalchemy<2.1"),
  kubernetes: fromCondaForge("kubernetes-server=1.34.3", "kubernetes-client", "etcd"),
  powershell: fromCondaForge("powershell"),
  "github-schemas": fromNpm("@octokit/openapi@24.0.0"),
};

/** The folder in which another maker's program is installed. The first call installs it. */
export async function installed(name: keyof typeof INSTALLS): Promise<string> {
  const folder = join(PROGRAMS, name);
  const mark = `${folder}.installed`;
  if (existsSync(mark)) return folder;
  mkdirSync(PROGRAMS, { recursive: true });
  await INSTALLS[name](folder);
  writeFileSync(mark, "");
  return folder;
}

export const programsOf = async (name: keyof typeof INSTALLS): Promise<string> => join(await installed(name), "bin");
