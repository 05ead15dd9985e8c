import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { testClock } from "../clock";
import { startServer, type TestServer } from "../server";
import { periodOf, periodsOf } from "../stops";
import { CHECKS_SCHEMAS, schemaFaults } from "./schemas";
import { TOKEN, startGithub, type Github } from "./stand-in";

const DAY_MS = 86_400_000;

/** One server with a clock for the calling file, and a way to give each test a stand-in and a source of its own. */
export function useGithub() {
  const clock = testClock();
  const server = {} as TestServer;
  beforeAll(async () => void Object.assign(server, await startServer({ clock })));
  afterAll(() => server.stop());

  /** Moves on to the next time that it is `HH:MM` in UTC. */
  function goTo(time: string) {
    const today = Date.parse(`${new Date(clock.now()).toISOString().slice(0, 10)}T${time}:00Z`);
    return clock.set(today > clock.now() ? today : today + DAY_MS);
  }

  /** It starts at 00:05, with one repository. Whatever it is asked and answers is held against GitHub's schemas. */
  async function standIn() {
    await goTo("00:05");
    const github = await startGithub(clock.now);
    onTestFinished(async () => {
      await github.stop();
      if (CHECKS_SCHEMAS) expect(await schemaFaults(github.exchanges)).toEqual([]);
    });
    const repository = `acme/r${randomUUID().slice(0, 8)}`;
    return { github, repository, settings: { url: github.url, auth: "token", token: TOKEN, repositories: repository } };
  }

  /** Adds a source, and reads it once. */
  async function add(settings: object) {
    const { id } = await server.ok("POST", "/github", { body: { name: randomUUID(), ...settings } });
    onTestFinished(() => server.ok("DELETE", `/sources/${id}`));
    const source = {
      sync: () => server.ok("POST", `/github/${id}/sync`),
      read: () => server.ok("GET", `/github/${id}`),
    };
    await source.sync();
    return { id: id as string, ...source };
  }

  /** A source with one workflow, whose job a person has confirmed. */
  async function watch(file: string, prepare?: (github: Github, repository: string) => void, more: object = {}) {
    const { github, repository, settings } = await standIn();
    const workflow = github.push(repository, "nightly.yml", file);
    prepare?.(github, repository);
    const source = await add({ ...settings, ...more });
    const job = `${repository.replace("acme/", "")}: ${workflow.name}`;
    const jobPath = `/jobs/${encodeURIComponent(job)}`;
    await server.ok("POST", `${jobPath}/confirm`);
    const today = (time = "03:17") =>
      periodOf(server, job, `${new Date(clock.now()).toISOString().slice(0, 10)}T${time}+00:00`);
    return {
      ...source,
      github,
      repository,
      workflow,
      job,
      jobPath,
      today,
      /** Each as `HH:MM state/reason`, oldest first. */
      periods: async () =>
        (await periodsOf(server, job)).map(
          ({ period, state, reason }) => `${period.replace(/.*T|\+.*/g, "")} ${state}/${reason}`,
        ),
      /** GitHub starts the 03:17 run a little late, these of its jobs end so, and the source is read. */
      async night(broken: Record<string, string> = {}) {
        await goTo("03:40");
        for (const [name, conclusion] of Object.entries(broken)) github.broken.set(name, conclusion);
        const run = github.start(workflow);
        github.broken.clear();
        await clock.skip(20);
        await source.sync();
        return { run, ...today() };
      },
    };
  }

  return { server, clock, goTo, standIn, add, watch };
}

/** Answers every question: Yes, but for whether a stage is done, unless it is one of these. Gives the gate. */
export async function answerAll(stop: ReturnType<typeof periodOf>, done: string[] = []) {
  for (;;) {
    const { checklist, gate } = await stop.decision();
    const item: string | undefined = checklist.find(({ answer }: any) => answer === null)?.item;
    if (!item) return gate;
    const isUndone = item.startsWith("done:") && !done.includes(item.slice("done:".length));
    await stop.answer({ [item]: isUndone ? "no" : "yes" });
  }
}

/** Answers so, and asks for the resume that the gate then allows. Gives the stages that it runs. */
export async function resume(stop: ReturnType<typeof periodOf>, done: string[] = []): Promise<string[]> {
  const gate = await answerAll(stop, done);
  expect(gate).toMatchObject({ action: "resume", blockers: [] });
  expect((await stop.post("/resumes", { fromStage: gate.fromStage, run: gate.run })).status).toBeLessThan(300);
  return gate.run;
}
