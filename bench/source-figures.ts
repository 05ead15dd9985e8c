import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { connectAssistant } from "@/e2e/support/assistant";
import { kubeconfigOf, startControlPlane } from "@/e2e/support/control-plane";
import { TOKEN, startGithub } from "@/e2e/support/github/stand-in";
import { DIAMOND } from "@/e2e/support/github/workflows";
import { hourlyAt, minutesAgo, newNamespace } from "@/e2e/support/kubernetes-namespace";
import { PASSWORD, USERS, startAirflow } from "@/e2e/support/real-airflow";
import { withDailyInstall, type DailyInstall } from "./daily-install";
import { JOBS, median } from "./load";
import { timePages } from "./pages";
import { memoryDuring } from "./processes";
import type { Settings } from "./settings";
import { ms, row, verdict, whole } from "./sheet";

const JOBS_PER_SOURCE = 100;
const IDLE_SECONDS = 90;

export const SOURCES_METHOD = `A server with ${whole(JOBS)} daily jobs has served its pages. It then gets ${JOBS_PER_SOURCE} DAGs of a real Airflow, as many CronJobs of a
real control plane, each with a Job, and as many workflows of the GitHub stand-in, each with a run. An assistant lists its stops.
Memory is read once a second, while the server is idle for ${IDLE_SECONDS} s but for its own syncs. It needs what \`npm run test:real\` needs.`;

interface System {
  kind: string;
  settings: object;
  stop(): Promise<unknown>;
}

const numbered = (count: number): string[] => Array.from({ length: count }, (_, index) => `nightly-${index}`);

async function airflowWith(count: number): Promise<System> {
  const airflow = await startAirflow();
  const dags = numbered(count).map((name) => `with DAG("${name}", schedule="0 3 1 1 *"):\n    diamond()\n`);
  await airflow.setDags({ nightly: dags.join("") });
  const settings = { url: airflow.url, signIn: "password", username: USERS.viewer, password: PASSWORD };
  return { kind: "airflow", settings, stop: airflow.stop };
}

async function clusterWith(count: number): Promise<System> {
  const plane = await startControlPlane();
  const namespace = await newNamespace(plane, "bench");
  for (const name of numbered(count)) await namespace.add(name, hourlyAt(minutesAgo(1)));
  await Promise.all(numbered(count).map((name) => namespace.fire(name)));
  const kubeconfig = kubeconfigOf(plane.cluster, { token: await plane.newToken() });
  return { kind: "kubernetes", settings: { access: "kubeconfig", kubeconfig }, stop: plane.stop };
}

async function githubWith(count: number): Promise<System> {
  const github = await startGithub();
  for (const name of numbered(count))
    github.start(github.push("acme/bench", `${name}.yml`, DIAMOND.replace("Nightly close", name)));
  return { kind: "github", settings: { url: github.url, auth: "token", token: TOKEN }, stop: github.stop };
}

async function measureIdle(label: string, server: DailyInstall, short: boolean): Promise<void> {
  await timePages([server.triage], short);
  const samples = await memoryDuring(server, setTimeout(short ? 3000 : IDLE_SECONDS * 1000));
  const most = Math.max(...samples);
  const text = `${whole(median(samples))} and ${whole(most)} MB`;
  row(`memory ${label}: median and most`, text, "", verdict("under 300 MB", most < 300));
}

async function addSource({ call }: DailyInstall, { kind, settings }: System, count: number): Promise<void> {
  const { id } = (await (await call("POST", `/${kind}`, { name: kind, ...settings })).json()) as { id: string };
  const read = async (): Promise<{ status: string; fault: string | null; jobs: unknown[] }> =>
    (await call("GET", `/${kind}/${id}`)).json();
  while ((await read()).status === "unknown") await setTimeout(500);
  const { jobs, fault } = await read();
  if (fault || jobs.length !== count) throw new Error(`${kind} gave ${jobs.length} jobs. ${fault ?? ""}`);
  const began = performance.now();
  await call("POST", `/${kind}/${id}/sync`, {});
  row(`a sync of ${kind} with nothing new`, ms(performance.now() - began), "", "");
}

export async function measureSources({ scratch, short }: Settings): Promise<void> {
  const count = short ? 3 : JOBS_PER_SOURCE;
  const systems: System[] = [];
  await withDailyInstall(join(scratch, "sources"), async (server) => {
    await measureIdle("with no source", server, short);
    for (const start of [airflowWith, clusterWith, githubWith]) systems.push(await start(count));
    for (const system of systems) await addSource(server, system, count);
    const made = await server.call("POST", "/tokens", { kind: "assistant", name: "Benchmark" });
    const assistant = await connectAssistant(server.url, ((await made.json()) as { token: string }).token);
    await assistant.data("list_stops");
    await assistant.client.close();
    await measureIdle("with all of them", server, short);
  }).finally(() => Promise.all(systems.map((system) => system.stop())));
}
