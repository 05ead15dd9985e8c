import { z } from "zod";
import { SourceFault } from "@/lib/core/sources/connector";
import { Api, Unreadable } from "./api";
import { folderReply, repositoryReply, workflowReply, type Repository, type Workflow } from "./replies";
import { say } from "./say";
import { patternsIn, type GithubSettings } from "./settings";
import { workflowFileReply, type WorkflowFile } from "./workflow-file";

const FOLDER = ".github/workflows";
const REPOSITORIES_TRIED = 10;

/** Takes a fault that concerns only one repository or workflow. */
export type OnUnreadable = (subject: string, fault: SourceFault) => void;

export async function orNoted<Result>(
  subject: string,
  onUnreadable: OnUnreadable,
  read: () => Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    onUnreadable(subject, error);
    return undefined;
  }
}

async function visibleRepositories(api: Api): Promise<Repository[]> {
  if (api.settings.auth === "app") return api.list("/installation/repositories", "repositories", repositoryReply);
  const all: Repository[] = [];
  for await (const { value } of api.pages("/user/repos?per_page=100", z.array(repositoryReply))) all.push(...value);
  return all;
}

export async function findRepositories(api: Api, onUnreadable: OnUnreadable): Promise<Repository[]> {
  const given = patternsIn(api.settings.repositories);
  const patterns = given.length > 0 ? given : ["*"];
  const visible = patterns.some((each) => each.endsWith("*")) ? await visibleRepositories(api) : [];
  if (given.length === 0 && visible.length === 0) throw new SourceFault(say("noRepositories"));
  const found = new Map<number, Repository>();
  for (const pattern of patterns) {
    const matching = await orNoted(pattern, onUnreadable, async () => {
      if (!pattern.endsWith("*")) return [await api.get(`/repos/${pattern}`, repositoryReply)];
      const owner = pattern.slice(0, -1).toLowerCase();
      const owned = visible.filter(({ full_name }) => full_name.toLowerCase().startsWith(owner));
      if (owned.length === 0) throw new Unreadable(say("noRepository"));
      return owned;
    });
    for (const repository of matching ?? []) found.set(repository.id, repository);
  }
  return [...found.values()];
}

export const listWorkflows = (api: Api, { full_name }: Repository): Promise<Workflow[]> =>
  api.list(`/repos/${full_name}/actions/workflows`, "workflows", workflowReply);

/** By path, the workflow files on the default branch. Null where GitHub shows no such folder. */
export async function readWorkflowFiles(
  api: Api,
  { full_name }: Repository,
): Promise<Map<string, WorkflowFile> | null> {
  const entries = await api.find(`/repos/${full_name}/contents/${FOLDER}`, folderReply);
  if (!entries) return null;
  // Git has no empty folders.
  if (entries.length === 0) throw new Unreadable(say("listCutShort"));
  const files = new Map<string, WorkflowFile>();
  for (const { path, sha } of entries.filter(({ type, path }) => type === "file" && /\.ya?ml$/.test(path)))
    files.set(path, await api.get(`/repos/${full_name}/git/blobs/${sha}`, workflowFileReply, Infinity));
  return files;
}

/** Throws unless the repository's files can be read, which shows that a folder that is not found is really gone. */
export async function requireContents(api: Api, { full_name }: Repository): Promise<void> {
  await api.get(`/repos/${full_name}/contents/`, folderReply);
}

/** The file as it was at a commit. Null where that is gone. */
export function fileAt(api: Api, repository: string, path: string, commit: string): Promise<WorkflowFile | null> {
  const encoded = path.split("/").map(encodeURIComponent).join("/");
  return api.find(`/repos/${repository}/contents/${encoded}?ref=${commit}`, workflowFileReply, Infinity);
}

export async function checkAccess(settings: GithubSettings): Promise<void> {
  const api = new Api(settings);
  const refuse: OnUnreadable = (subject, { phrase }) => {
    throw new SourceFault(say("cannotRead", { subject, cause: phrase }));
  };
  for (const repository of (await findRepositories(api, refuse)).slice(0, REPOSITORIES_TRIED)) {
    await orNoted(repository.full_name, refuse, async () => {
      if ((await listWorkflows(api, repository)).length > 0) await requireContents(api, repository);
    });
  }
}
