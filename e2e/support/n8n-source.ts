import { randomUUID } from "node:crypto";
import { onTestFinished } from "vitest";
import type { ServerApi } from "./api";
import { API_KEY, report, startN8n } from "./n8n";
import { periodOf } from "./stops";

type N8n = Awaited<ReturnType<typeof startN8n>>;

/** A stand-in with one workflow, added as a source and read once. The job has the workflow's ID as its name. */
export async function newN8n(server: ServerApi, graph: object = report(), prepare?: (n8n: N8n, job: string) => void) {
  const n8n = await startN8n();
  const job = n8n.publish(randomUUID(), graph);
  prepare?.(n8n, job);
  const body = { name: job, url: n8n.url, apiKey: API_KEY, timeZone: "Asia/Tokyo" };
  const { id } = await server.ok("POST", "/n8n", { body });
  onTestFinished(async () => {
    await n8n.stop();
    await server.ok("DELETE", `/sources/${id}`);
  });
  const sync = () => server.ok("POST", `/n8n/${id}/sync`);
  const workflow = async () => (await server.ok("GET", `/n8n/${id}`)).workflows.find((each: any) => each.job === job);
  await sync();
  return {
    n8n,
    id: id as string,
    job,
    sync,
    workflow,
    async confirm(kinds = ["input", "save", "external"], more = {}) {
      await server.ok("POST", `/jobs/${job}/nodes`, { body: { line: (await workflow()).line.id, kinds, ...more } });
    },
    /** Executes the workflow and reads it. With no schedule, its period is named by its ID. */
    async run(play?: Parameters<N8n["execute"]>[1]) {
      const execution = n8n.execute(job, play);
      await sync();
      return { execution, ...periodOf(server, job, String(execution)) };
    },
  };
}
