// What a team and a kubelet do in one namespace. Each act waits until the real controllers have answered it.
import { NODE, until, type ControlPlane } from "./control-plane";

const HOUR = 3_600_000;
const stamp = (time = Date.now()) => new Date(time).toISOString().replace(/\.\d+/, "");

/** A scheduled time that has passed. An hourly schedule for it does not fire again during a test. */
export const minutesAgo = (minutes: number) => (Math.floor(Date.now() / 60_000) - minutes) * 60_000;
export const hourlyAt = (...times: number[]) => `${times.map((time) => new Date(time).getUTCMinutes())} * * * *`;

export const running = () => ({ running: { startedAt: stamp() } });
export const waiting = (reason: string, message?: string) => ({ waiting: { reason, message } });
export const exited = (exitCode: number, reason = exitCode === 0 ? "Completed" : "Error") => ({
  terminated: { exitCode, reason, startedAt: stamp(), finishedAt: stamp(), message: "the container's own words" },
});

export interface CronJobShape {
  metadata?: object;
  spec?: object;
  job?: object;
  pod?: object;
}

export type Namespace = Awaited<ReturnType<typeof newNamespace>>;

export async function newNamespace({ api, kubectl, logs }: ControlPlane, namespace: string, { mayResume = true } = {}) {
  const [batch, core] = [`/apis/batch/v1/namespaces/${namespace}`, `/api/v1/namespaces/${namespace}`];
  const allowResumes = () =>
    kubectl(
      ...`create rolebinding resumegate-resume --clusterrole=resumegate-resume`.split(" "),
      ...["--serviceaccount=resumegate:resumegate", `--namespace=${namespace}`],
    );
  await api("POST", "/api/v1/namespaces", { metadata: { name: namespace } });
  if (mayResume) await allowResumes();
  await until("a service account", () => api("GET", `${core}/serviceaccounts/default`));

  const jobs = async (): Promise<any[]> => (await api("GET", `${batch}/jobs`)).items;
  const job = (name: string) => api("GET", `${batch}/jobs/${name}`);
  const pods = async (name: string): Promise<any[]> =>
    (await api("GET", `${core}/pods?labelSelector=job-name=${name}`)).items;
  const cronJob = (name: string) => api("GET", `${batch}/cronjobs/${name}`);
  const setStatus = (name: string, status: object) => api("PATCH", `${batch}/cronjobs/${name}/status`, { status });

  /** Gives the name of the Job's next Pod, once that is on the node. */
  async function nextPod(name: string): Promise<string> {
    const { metadata } = await until(`a Pod of ${name}`, async () =>
      (await pods(name)).find(({ spec }) => !spec.nodeName),
    );
    await api("POST", `${core}/pods/${metadata.name}/binding`, {
      metadata: { name: metadata.name },
      target: { name: NODE },
    });
    return metadata.name;
  }

  const report = (pod: string, phase: string, container: object, status = {}) =>
    api("PATCH", `${core}/pods/${pod}/status`, {
      status: {
        phase,
        containerStatuses: [
          { name: "main", image: "report", imageID: "", ready: false, restartCount: 0, ...container },
        ],
        ...status,
      },
    });

  const isListedActive = async (name: string) =>
    (await api("GET", `${batch}/cronjobs`)).items.some(({ status }: any) =>
      status.active?.some((each: any) => each.name === name),
    );

  /** Waits for the Job to end or to be removed, and for its CronJob to know. */
  async function ended(name: string) {
    const isOver = ({ type }: any) => type === "Complete" || type === "Failed";
    await until(`the end of ${name}`, async () => {
      const found = await job(name);
      return (!found || found.status.conditions?.some(isOver)) && !(await isListedActive(name));
    });
  }

  /** Runs the Job's next Pod to this exit code, and waits until the Job has counted it. */
  async function runPod(name: string, exitCode: number, log?: string) {
    const pod = await nextPod(name);
    if (log) logs.set(`${pod}/main`, log);
    await report(pod, exitCode === 0 ? "Succeeded" : "Failed", { state: exited(exitCode) });
    await until(`${pod} counted`, async () => !(await api("GET", `${core}/pods/${pod}`))?.metadata.finalizers);
    return pod;
  }

  return {
    allowResumes,
    jobs,
    job,
    pods,
    cronJob,
    nextPod,
    report,
    ended,
    runPod,
    logs,
    kubectl: (...words: string[]) => kubectl(`--namespace=${namespace}`, ...words),
    add: (name: string, schedule: string, { metadata, spec, job, pod }: CronJobShape = {}) =>
      api("POST", `${batch}/cronjobs`, {
        metadata: { name, ...metadata },
        spec: {
          schedule,
          jobTemplate: {
            spec: {
              ...job,
              template: { spec: { restartPolicy: "Never", containers: [{ name: "main", image: "report" }], ...pod } },
            },
          },
          ...spec,
        },
      }),
    change: (name: string, spec: object) => api("PATCH", `${batch}/cronjobs/${name}`, { spec }),
    /** As if it had last run, and succeeded, an hour before this scheduled time. */
    backdate: (name: string, slot: number) =>
      setStatus(name, { lastScheduleTime: stamp(slot - HOUR), lastSuccessfulTime: stamp(slot - HOUR + 30_000) }),
    /** Has the controller start the latest scheduled time, and gives the Job's name. */
    async fire(name: string, since = Date.now() - 2 * HOUR): Promise<string> {
      await setStatus(name, { lastScheduleTime: stamp(since) });
      return until(`a Job of ${name}`, async () => (await cronJob(name)).status.active?.at(-1)?.name);
    },
    async runJob(name: string, exitCode: number, log?: string) {
      const pod = await runPod(name, exitCode, log);
      await ended(name);
      return pod;
    },
    /** As a kubelet does once the controller has deleted a Pod. */
    async finishDeleting(pod: string, container: object) {
      await until(`${pod} deleted`, async () => (await api("GET", `${core}/pods/${pod}`)).metadata.deletionTimestamp);
      await report(pod, "Failed", container);
      await api("DELETE", `${core}/pods/${pod}?gracePeriodSeconds=0`);
      await until(`${pod} gone`, async () => !(await api("GET", `${core}/pods/${pod}`)));
    },
    /** Waits for the controller to say why it starts nothing. */
    declined: (name: string, reason: string) =>
      until(`${reason} for ${name}`, async () =>
        (await api("GET", `${core}/events?fieldSelector=involvedObject.name=${name},reason=${reason}`)).items.at(0),
      ),
  };
}
