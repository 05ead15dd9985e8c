import { KubeConfig } from "@kubernetes/client-node";
import { parse } from "yaml";
import { z } from "zod";
import { SourceFault } from "@/lib/core/sources/connector";
import { say } from "./say";
import type { Settings } from "./settings";

const text = z.string().optional();

const kubeconfig = z.object({
  "current-context": text,
  contexts: z.array(z.object({ name: z.string(), context: z.object({ cluster: z.string(), user: text }) })),
  clusters: z.array(z.object({ name: z.string(), cluster: z.looseObject({}) })),
  users: z.array(z.object({ name: z.string(), user: z.looseObject({}).nullish() })).nullish(),
});

const usable = z.object({
  server: z.url({ protocol: /^https?$/ }).refine((url) => !/[@?#]/.test(url)),
  "certificate-authority-data": text,
  "tls-server-name": text,
  "insecure-skip-tls-verify": z.boolean().optional(),
  token: z
    .string()
    .trim()
    .regex(/^[!-~]+$/)
    .optional(),
  "client-certificate-data": text,
  "client-key-data": text,
});

const REFUSED = [
  ["kubeconfigRunsCommand", ["exec", "auth-provider"]],
  ["kubeconfigReadsFile", ["tokenFile", "token-file", "client-key", "client-certificate", "certificate-authority"]],
  // To leave one of these out would be to connect in another way, or with more rights, than was meant.
  ["kubeconfigUnsupported", ["proxy-url", "username", "password", "as", "as-uid", "as-groups", "as-user-extra"]],
] as const;

function parseYaml(pasted: string): unknown {
  try {
    return parse(pasted, { logLevel: "error" });
  } catch {
    // The parser's message quotes the text, which holds a secret.
    return null;
  }
}

/** The fields of the current context's cluster and user. */
function currentFields(pasted: string): Record<string, unknown> {
  const { data } = kubeconfig.safeParse(parseYaml(pasted));
  if (!data) throw new SourceFault(say("notKubeconfig"));
  const { "current-context": current, contexts, clusters, users } = data;
  const context = contexts.find(({ name }) => (current ? name === current : contexts.length === 1))?.context;
  const cluster = clusters.find(({ name }) => name === context?.cluster)?.cluster;
  if (!cluster) throw new SourceFault(say("kubeconfigNoContext"));
  return { ...users?.find(({ name }) => name === context?.user)?.user, ...cluster };
}

/** The client's own reader opens the files that a kubeconfig names, so it gets only the fields that are plain values. */
function fromPasted(pasted: string): KubeConfig {
  const fields = currentFields(pasted);
  for (const [message, names] of REFUSED) {
    const field = names.find((name) => fields[name]);
    if (field) throw new SourceFault(say(message, { field }));
  }
  const { data, error } = usable.safeParse(fields);
  if (!data) throw new SourceFault(say("kubeconfigBadField", { field: String(error.issues[0]?.path[0]) }));
  const { token, "client-certificate-data": certData, "client-key-data": keyData } = data;
  const skipTLSVerify = data["insecure-skip-tls-verify"] ?? false;
  // What `kubectl config view` prints without `--raw`.
  if (Object.values(data).some((value) => value === "REDACTED" || value === "DATA+OMITTED"))
    throw new SourceFault(say("kubeconfigRedacted"));
  if (!token && !(certData && keyData)) throw new SourceFault(say("kubeconfigNoCredentials"));
  const server = new URL(data.server).href.replace(/\/+$/, "");
  if (server.startsWith("http:") && !skipTLSVerify) throw new SourceFault(say("kubeconfigPlainHttp"));

  const config = new KubeConfig();
  const [caData, tlsServerName] = [data["certificate-authority-data"], data["tls-server-name"]];
  config.loadFromClusterAndUser(
    { name: "cluster", server, skipTLSVerify, caData, tlsServerName },
    { name: "user", token, certData, keyData },
  );
  return config;
}

function fromServiceAccount(): KubeConfig {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port, RESUMEGATE_KUBERNETES_ROOT } = process.env;
  if (!host || !port) throw new SourceFault(say("notInCluster"));
  const config = new KubeConfig();
  config.loadFromCluster(RESUMEGATE_KUBERNETES_ROOT);
  return config;
}

/** Made for each reading, so that a token which Kubernetes has replaced is read again. */
export function credentialsOf({ access, kubeconfig: pasted }: Settings): KubeConfig {
  return access === "inCluster" ? fromServiceAccount() : fromPasted(pasted ?? "");
}
