import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { scheduleOf } from "@/lib/connectors/kubernetes/schedule";
import { previousSlot } from "@/lib/rules/schedule/slots";
import { DEPLOY, kubeconfigOf, until } from "../support/control-plane";
import { syncOf } from "../support/kubernetes";
import { hourlyAt, minutesAgo, newNamespace } from "../support/kubernetes-namespace";
import { useControlPlane } from "../support/kubernetes-scenario";
import { startReceiver } from "../support/receiver";
import { IS_REAL } from "../support/recorded-system";
import { startServer, type TestServer } from "../support/server";
import { periodOf, periodsOf, useServer } from "../support/stops";

// So that no test can reach a cluster in which it happens to run.
const server = useServer({ env: { KUBERNETES_SERVICE_HOST: "" } });

const add = (settings: object, to: TestServer = server) =>
  to.api("POST", "/kubernetes", { body: { name: crypto.randomUUID(), access: "kubeconfig", ...settings } });
const refusalOf = async (settings: object, to?: TestServer) => {
  const { status, json } = await add(settings, to);
  expect(status).toBe(400);
  return json.detail;
};

test("a kubeconfig makes the server run no command and read no file", async () => {
  const receiver = await startReceiver();
  onTestFinished(receiver.stop);
  const [mark, file] = [join(server.dataDir, "ran"), join(server.dataDir, "private")];
  writeFileSync(file, "private");
  const cluster = { server: receiver.url, "insecure-skip-tls-verify": true };
  const cases: [user: object, cluster: object, cause: string][] = [
    [{ exec: { command: "touch", args: [mark] } }, {}, "through exec"],
    [
      { "auth-provider": { name: "gcp", config: { "cmd-path": "touch", "cmd-args": mark } } },
      {},
      "through auth-provider",
    ],
    [{ token: undefined, tokenFile: file }, {}, "a file in tokenFile"],
    [{ token: undefined, "token-file": file }, {}, "a file in token-file"],
    [{ "client-key": file }, {}, "a file in client-key"],
    [{}, { "certificate-authority": file }, "a file in certificate-authority"],
    [{}, { "proxy-url": receiver.url }, "uses proxy-url"],
    [{ as: "someone" }, {}, "uses as,"],
    [{ token: "REDACTED" }, {}, "are hidden"],
    [{ token: undefined }, {}, "has no token"],
    [{}, { server: "file:///" }, "value of server"],
    [{}, { "insecure-skip-tls-verify": false }, "Use https"],
  ];
  for (const [user, more, cause] of cases) {
    const kubeconfig = kubeconfigOf({ ...cluster, ...more }, { token: "a", ...user });
    expect(await refusalOf({ kubeconfig })).toContain(cause);
  }
  expect(await refusalOf({ kubeconfig: "token: [s3cret" })).toMatch(/^(?!.*s3cret).*not a kubeconfig/);
  expect(await refusalOf({ access: "inCluster" })).toContain("not running in a Kubernetes Pod");
  expect(await refusalOf({ access: "inCluster", namespaces: "a/../b" })).toContain("names of namespaces");
  expect([existsSync(mark), receiver.requests]).toEqual([false, []]);

  // Only the current context counts, as in a file that holds a person's other clusters too.
  const several = JSON.parse(kubeconfigOf(cluster, { token: "a" }));
  several.users.unshift({ name: "other", user: { exec: { command: "touch", args: [mark] }, "token-file": file } });
  expect(await refusalOf({ kubeconfig: JSON.stringify(several) })).toContain("Is this the address of a Kubernetes");
  expect([existsSync(mark), receiver.requests.length]).toEqual([false, 1]);
});

describe.skipIf(!IS_REAL)("with no proxy in between", () => {
  const plane = useControlPlane();

  /** Adds a source, and removes it after the test. */
  async function connect(settings: object, to: TestServer = server) {
    const { status, json } = await add(settings, to);
    expect([status, json.detail]).toEqual([201, undefined]);
    if (to === server) onTestFinished(() => to.ok("DELETE", `/sources/${json.id}`));
    return syncOf(to, json.id);
  }
  const withToken = async () => kubeconfigOf(plane.cluster, { token: await plane.newToken() });

  test("the manual's commands give a kubeconfig that reads every namespace, and resumes only where it is allowed", async () => {
    const [billing, other] = [
      await newNamespace(plane, "billing", { mayResume: false }),
      await newNamespace(plane, "other", { mayResume: false }),
    ];
    for (const k of [billing, other]) {
      await k.add("report", hourlyAt(minutesAgo(1)), { job: { backoffLimit: 0 } });
      await k.runJob(await k.fire("report"), 1);
    }
    const page = readFileSync(join(DEPLOY, "../docs/reference/kubernetes.md"), "utf8");
    for (const [, script] of page.matchAll(/```sh\n([^]*?)```/g)) await plane.shell(script!.replace("deploy", DEPLOY));
    const sync = await connect({ kubeconfig: readFileSync(join(plane.folder, "resumegate.kubeconfig"), "utf8") });
    const gateOf = async (job: string) => {
      await sync();
      const stop = periodOf(server, job, (await periodsOf(server, job))[0].period);
      return { stop, gate: (await stop.answer({ not_running: "yes", "done:run": "no" })).gate };
    };
    expect((await gateOf("other/report")).gate.action).toBe("locked");
    expect((await gateOf("billing/report")).gate.action).toBe("resume");

    await plane.kubectl("apply", "-f", join(DEPLOY, "kubernetes-read-only.yaml"));
    await expect.poll(async () => (await gateOf("billing/report")).gate.action).toBe("locked");
    await plane.kubectl("apply", "-f", join(DEPLOY, "kubernetes.yaml"));
    await expect.poll(async () => (await gateOf("billing/report")).gate.action).toBe("resume");
    const { json } = await (await gateOf("billing/report")).stop.post("/resumes", { fromStage: "run" });
    await until("the resume's Job", () => billing.job(`report-${json.orderId}`));

    const yaml = /```yaml\n([^]*?)```/.exec(page)![1]!;
    await billing.kubectl("patch", "cronjob", "report", "-p", `spec:\n${yaml.replace(/^/gm, "  ")}`);
  });

  test("each right of the manifest is needed", async () => {
    const k = await newNamespace(plane, "rights");
    await k.add("report", hourlyAt(minutesAgo(1)), { job: { backoffLimit: 0 } });
    await k.runJob(await k.fire("report"), 1, "the log");
    const settings = { kubeconfig: await withToken(), namespaces: "rights" };
    const sync = await connect(settings);
    await sync();
    const body = { job: "rights/report", period: (await periodsOf(server, "rights/report"))[0].period };
    const trouble = async () =>
      (await server.api("POST", "/source-output", { body })).json.detail ?? (await sync()).fault;
    expect(await trouble()).toBeNull();

    const role = "/apis/rbac.authorization.k8s.io/v1/clusterroles/resumegate-read";
    const { rules } = await plane.api("GET", role);
    const causes = { cronjobs: "list CronJobs", jobs: "list Jobs", pods: "list Pods", "pods/log": "read the logs" };
    expect(rules.flatMap(({ resources }: any) => resources)).toEqual(Object.keys(causes));
    for (const [resource, cause] of Object.entries(causes)) {
      const fewer = rules.map((rule: any) => ({
        ...rule,
        resources: rule.resources.map((each: string) => (each === resource ? "none" : each)),
      }));
      await plane.api("PATCH", role, { rules: fewer });
      await expect.poll(trouble).toContain(`may not ${cause}`);
    }
    await plane.api("PATCH", role, { rules });
  });

  test("a client certificate signs in, a namespace that is refused spares the others, and a wrong authority is refused", async () => {
    const k = await newNamespace(plane, "certified");
    await k.add("report", "@daily");
    const { cert, key } = await plane.newCertificate("reader");
    const user = { "client-certificate-data": btoa(cert), "client-key-data": btoa(key) };
    const kubeconfig = kubeconfigOf(plane.cluster, user);
    for (const namespace of ["certified", "default"])
      await plane.kubectl(
        "create",
        "rolebinding",
        "reader",
        "--clusterrole=resumegate-read",
        "--user=reader",
        "-n",
        namespace,
      );
    await expect.poll(() => refusalOf({ kubeconfig })).toContain("in all namespaces");
    const sync = await connect({ kubeconfig, namespaces: "default, certified" });
    await plane.kubectl("delete", "rolebinding", "reader", "-n", "default");
    await expect.poll(sync).toMatchObject({ trouble: "reported", fault: expect.stringContaining("namespace default") });
    expect(await sync.about("certified/report")).toMatchObject({ unlisted: false });

    expect(await refusalOf({ kubeconfig: kubeconfigOf({ server: plane.url }, user) })).toContain("UNABLE_TO_VERIFY");
    const broken = kubeconfigOf(plane.cluster, { ...user, "client-key-data": btoa("no key") });
    expect(await refusalOf({ kubeconfig: broken })).toContain("certificate or key");
    expect(await refusalOf({ kubeconfig: await withToken(), namespaces: "misspelt" })).toContain("No CronJob");
  });

  test("in the cluster, it takes up the token that replaces one which is no longer valid", async () => {
    const k = await newNamespace(plane, "inside");
    await k.add("report", "@daily");
    const root = join(plane.folder, "pod");
    const mount = join(root, "var/run/secrets/kubernetes.io/serviceaccount");
    const { hostname, port } = new URL(plane.url);
    const env = { KUBERNETES_SERVICE_HOST: hostname, KUBERNETES_SERVICE_PORT: port, RESUMEGATE_KUBERNETES_ROOT: root };
    const inside = await startServer({ env });
    onTestFinished(inside.stop);
    const settings = { access: "inCluster", namespaces: "inside" };
    expect(await refusalOf(settings, inside)).toContain("ENOENT");

    mkdirSync(mount, { recursive: true });
    writeFileSync(join(mount, "ca.crt"), plane.ca);
    await plane.kubectl("create", "secret", "generic", "lifetime", "-n", "resumegate");
    writeFileSync(
      join(mount, "token"),
      await plane.newToken("--bound-object-kind=Secret", "--bound-object-name=lifetime"),
    );
    const sync = await connect(settings, inside);
    expect(await sync()).toMatchObject({ status: "ok" });
    await plane.kubectl("delete", "secret", "lifetime", "-n", "resumegate");
    await expect.poll(async () => (await sync()).fault, { interval: 1000 }).toMatch(/HTTP 401/);
    writeFileSync(join(mount, "token"), await plane.newToken());
    expect(await sync()).toMatchObject({ status: "ok" });
  });

  test("the controller starts each schedule at the time that is expected here", async () => {
    const k = await newNamespace(plane, "dialect");
    const schedules = [0, 1, 2, 3, 4, 5, 6].flatMap((day) => [
      `7 9 */9 * ${day}`,
      `7 9 ?/1 * ${day}`,
      `7 9 * * ${day}/3`,
    ]);
    for (const [at, schedule] of [
      ...schedules,
      "7 9 20,* * 3",
      "7 9 13 * */4",
      "7 9 ? * mon-tue",
      "@weekly",
    ].entries()) {
      const spec = { schedule, timeZone: "Asia/Tokyo" };
      await k.add(`line-${at}`, schedule, { spec });
      const ours = scheduleOf(spec, undefined, Date.now());
      const latest = previousSlot(ours, Date.now());
      const { metadata } = await k.job(await k.fire(`line-${at}`, previousSlot(ours, latest - 1)));
      const started = Date.parse(metadata.annotations["batch.kubernetes.io/cronjob-scheduled-timestamp"]);
      expect([schedule, started]).toEqual([schedule, latest]);
    }
  });

  test("more CronJobs than a page holds are all read", async () => {
    const k = await newNamespace(plane, "many");
    for (let at = 0; at < 230; at++) await k.add(`report-${at}`, "0 0 1 1 *");
    const sync = await connect({ kubeconfig: await withToken(), namespaces: "many" });
    await sync();
    expect((await server.ok("GET", `/kubernetes/${sync.id}`)).jobs).toHaveLength(230);
  });
});
