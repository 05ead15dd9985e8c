import { prose } from "@/lib/base/fields";
import type { Actor, Role } from "@/lib/protocol/access";
import { readServerAddress, ServerClient } from "@/lib/runner/server/server-client";
import type { Environment } from "@/lib/runner/system/environment";
import { PersonLeft } from "@/lib/runner/system/terminal";
import { keyword, type Session } from "./session";
import { fill, type Words } from "./words";

type Asking = Pick<Session, "prompter" | "words">;

/** Refuses any token but a person's own. */
export async function connectAsPerson(
  env: Environment,
  { terminal }: Words,
): Promise<{ server: ServerClient; role: Role }> {
  if (!env.RESUMEGATE_TOKEN?.trim()) throw new Error(terminal.needsToken);
  const server = new ServerClient(readServerAddress(env));
  const actor = await server.callOnce<Actor>("GET", "/me");
  if (actor.kind !== "person") throw new Error(fill(terminal.needsPerson, { kind: actor.kind }));
  return { server, role: actor.role };
}

/** A whole word, so that one y too many starts nothing. */
export async function requireWord({ prompter, words }: Asking, word: string): Promise<void> {
  if (keyword(await prompter.ask(fill(words.terminal.confirm, { word }))) !== word) throw new PersonLeft();
}

/** The person's own words, for the history. */
export function askText({ prompter, words }: Asking, question: string): Promise<string> {
  return prompter.askUntil(question, (text) => {
    if (!prose().safeParse(text).success) throw new Error(words.terminal.giveText);
    return text;
  });
}
