import type { ServerApi } from "./api";
import { kubeconfigOf, type ControlPlane } from "./control-plane";
import { newNamespace, type Namespace } from "./kubernetes-namespace";
import { IS_REAL, recordedSystem } from "./recorded-system";

/** What is large and is never read. A CronJob keeps its template, of which a resume is made. */
function scrub(saved: string): string {
  if (!saved.startsWith('{"kind":')) return saved;
  const reply = JSON.parse(saved);
  for (const { metadata, spec } of reply.items ?? [reply]) {
    for (const field of ["managedFields", "labels", "generateName", "generation"]) delete metadata?.[field];
    for (const field of ["template", "selector", "volumes", "tolerations", "containers"]) delete spec?.[field];
  }
  return JSON.stringify(reply);
}

/** One scenario in a namespace of that name, with the rights of deploy/kubernetes.yaml. `plane` is there only in a real run. */
export async function recordedCluster(name: string, plane: ControlPlane | undefined, rights?: { mayResume: boolean }) {
  const namespace = (IS_REAL ? await newNamespace(plane!, name, rights) : undefined) as Namespace;
  const token = IS_REAL ? await plane!.newToken() : "recorded-token";
  const system = await recordedSystem({
    name: `kubernetes/${name}`,
    real: () => plane!,
    changes: ({ method, path }) => method !== "GET" && !path.endsWith("/selfsubjectaccessreviews"),
    scrub,
  });
  const kubeconfig = kubeconfigOf({ server: system.url, "insecure-skip-tls-verify": true }, { token });
  return {
    ...system,
    kubeconfig,
    step: <Result>(stepName: string, act: (namespace: Namespace) => Promise<Result>) =>
      system.step(stepName, () => act(namespace)),
    /** Adds the source, and gives the function that reads it. */
    async addTo(server: ServerApi, settings = {}) {
      const body = { name, access: "kubeconfig", kubeconfig, namespaces: name, ...settings };
      return syncOf(server, (await server.ok("POST", "/kubernetes", { body })).id);
    },
  };
}

/** It reads twice, since a second reading asks for fewer Pods, and the server may make one by itself at any time. */
export function syncOf(server: ServerApi, id: string) {
  const once = () => server.ok("POST", `/kubernetes/${id}/sync`);
  /** What the source's page says of a job. */
  const about = async (job: string) =>
    (await server.ok("GET", `/kubernetes/${id}`)).jobs.find(({ name }: any) => name === job);
  return Object.assign(() => once().then(once), { id, about });
}
