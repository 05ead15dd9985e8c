// A real Kubernetes control plane on loopback, with RBAC and no node. Its own kubeconfig is the only one that it reads.
import { execFile, spawn, type ChildProcess } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, request, type Server } from "node:https";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { endProcess, removeFolder } from "./clean-up";
import { freePort } from "./free-port";
import { programsOf } from "./programs";

export const DEPLOY = join(import.meta.dirname, "../../deploy");
export const NODE = "node-1";

const CONTROLLERS = "cronjob,job,serviceaccount,serviceaccount-token,garbagecollector,ttl-after-finished";

export async function until<Found>(what: string, look: () => Promise<Found>): Promise<NonNullable<Found>> {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(150)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`Kubernetes did not get to this: ${what}`);
}

export function kubeconfigOf(cluster: object, user: object): string {
  return JSON.stringify({
    apiVersion: "v1",
    kind: "Config",
    "current-context": "test",
    contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
    clusters: [{ name: "test", cluster }],
    users: [{ name: "test", user }],
  });
}

export type ControlPlane = Awaited<ReturnType<typeof startControlPlane>>;

export async function startControlPlane() {
  const bin = await programsOf("kubernetes");
  const folder = mkdtempSync(join(tmpdir(), "resumegate-kubernetes-"));
  const read = (name: string) => readFileSync(join(folder, name), "utf8");
  const env = {
    PATH: `${bin}:${process.env.PATH}`,
    HOME: folder,
    KUBECONFIG: join(folder, "admin.json"),
    TZ: "UTC",
    NODE_ENV: "test" as const,
  };
  const run = async (program: string, ...words: string[]) =>
    (await promisify(execFile)(program, words, { cwd: folder, env })).stdout;
  const newKey = "-x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1".split(" ");
  async function certify(name: string, ...more: string[]) {
    await run(
      "openssl",
      "req",
      ...newKey,
      "-subj",
      `/CN=${name}`,
      "-keyout",
      `${name}.key`,
      "-out",
      `${name}.crt`,
      ...more,
    );
    return { cert: read(`${name}.crt`), key: read(`${name}.key`) };
  }
  const signed = ["-CA", "ca.crt", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"];
  const { cert: ca } = await certify("ca");
  const serving = await certify("serving", ...signed, "-addext", "subjectAltName=IP:127.0.0.1");

  const [port, etcdPort, peerPort, token] = [await freePort(), await freePort(), await freePort(), randomUUID()];
  const [url, etcd, peer] = [
    `https://127.0.0.1:${port}`,
    `http://127.0.0.1:${etcdPort}`,
    `http://127.0.0.1:${peerPort}`,
  ];
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const cluster = { server: url, "certificate-authority-data": btoa(ca) };
  writeFileSync(join(folder, "accounts.key"), privateKey.export({ type: "pkcs1", format: "pem" }));
  writeFileSync(join(folder, "tokens.csv"), `${token},admin,admin,system:masters\n`);
  writeFileSync(env.KUBECONFIG, kubeconfigOf(cluster, { token }));

  const children: ChildProcess[] = [];
  function launch(program: string, flags: string) {
    const words = flags.trim().split(/\s+/);
    children.unshift(spawn(join(bin, program), words, { cwd: folder, env, stdio: "ignore" }));
  }

  /** As the cluster's admin. Null where there is no such thing. */
  async function api(method: string, path: string, body?: object): Promise<any> {
    const type = method === "PATCH" ? "application/merge-patch+json" : "application/json";
    const headers = { authorization: `Bearer ${token}`, "content-type": type };
    const [answer] = await once(request(url + path, { method, ca, headers }).end(JSON.stringify(body)), "response");
    const reply = await text(answer);
    if (answer.statusCode === 404) return null;
    if (answer.statusCode >= 300) throw new Error(`${method} ${path} got ${answer.statusCode}: ${reply}`);
    return reply.startsWith("{") ? JSON.parse(reply) : reply;
  }

  /** By `POD/CONTAINER`, with `/previous` for the start before. The API server fetches them as from a kubelet. */
  const logs = new Map<string, string>();
  const kubelet: Server = createServer(serving, ({ url: path = "" }, response) => {
    const { pathname, searchParams } = new URL(path, url);
    const log = logs.get(pathname.split("/").slice(3).join("/") + (searchParams.has("previous") ? "/previous" : ""));
    response.writeHead(log === undefined ? 404 : 200).end(log);
  });

  async function stop() {
    kubelet.close().closeAllConnections();
    for (const child of children) await endProcess(child, "SIGKILL");
    await removeFolder(folder);
  }

  try {
    await once(kubelet.listen(0, "127.0.0.1"), "listening");
    launch(
      "etcd",
      `--data-dir=etcd --unsafe-no-fsync --listen-client-urls=${etcd} --advertise-client-urls=${etcd}
       --listen-peer-urls=${peer} --initial-advertise-peer-urls=${peer} --initial-cluster=default=${peer}`,
    );
    launch(
      "kube-apiserver",
      `--etcd-servers=${etcd} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port=${port}
       --endpoint-reconciler-type=none --service-cluster-ip-range=10.0.0.0/24 --authorization-mode=RBAC
       --tls-cert-file=serving.crt --tls-private-key-file=serving.key --client-ca-file=ca.crt --token-auth-file=tokens.csv
       --service-account-key-file=accounts.key --service-account-signing-key-file=accounts.key
       --service-account-issuer=${url} --enable-admission-plugins=OwnerReferencesPermissionEnforcement`,
    );
    await until("a ready API server", () => api("GET", "/readyz").catch(() => null));
    launch(
      "kube-controller-manager",
      `--kubeconfig=admin.json --controllers=${CONTROLLERS} --secure-port=0 --leader-elect=false
       --service-account-private-key-file=accounts.key --root-ca-file=ca.crt`,
    );
    await api("POST", "/api/v1/nodes", {
      metadata: { name: NODE },
      status: {
        addresses: [{ type: "InternalIP", address: "127.0.0.1" }],
        daemonEndpoints: { kubeletEndpoint: { Port: (kubelet.address() as AddressInfo).port } },
      },
    });
    await run("kubectl", "apply", "-f", join(DEPLOY, "kubernetes.yaml"));
  } catch (error) {
    await stop();
    throw error;
  }

  return {
    url,
    ca,
    /** A kubeconfig's entry for it. */
    cluster,
    folder,
    api,
    logs,
    stop,
    kubectl: (...words: string[]) => run("kubectl", ...words),
    shell: (script: string) => run("sh", "-ec", script),
    /** For the service account of deploy/kubernetes.yaml. */
    newToken: async (...more: string[]) =>
      (await run("kubectl", "create", "token", "resumegate", "-n", "resumegate", ...more)).trim(),
    newCertificate: (user: string) => certify(user, ...signed),
  };
}
