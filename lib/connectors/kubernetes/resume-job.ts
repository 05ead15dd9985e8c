import type { OrderView } from "@/lib/protocol/orders";
import { ANNOTATIONS, type CronJob, type JobTemplate } from "./replies";

type Container = JobTemplate["spec"]["template"]["spec"]["containers"][number];
type Ordered = Pick<OrderView, "id" | "period">;

/** With the order's ID and a Pod's index after it, the name still fits the 63 characters of a host name. */
const NAME_LENGTH = 20;
/** So that its end is read even after an outage of ours. No history limit removes it. */
const KEPT_SECONDS = 7 * 86_400;

function withOrder({ env = [], ...container }: Container, { id, period }: Ordered): Container {
  // Kubernetes would read `$(NAME)` in a value as another variable.
  const ours = { RESUMEGATE_PERIOD: period.replaceAll("$", () => "$$"), RESUMEGATE_ORDER_ID: id };
  // First, so that the template's own variables can refer to them.
  const given = Object.entries(ours).map(([name, value]) => ({ name, value }));
  return { ...container, env: [...given, ...env.filter(({ name }) => !Object.hasOwn(ours, name))] };
}

const withoutRestarts = (container: Container): Container => ({
  ...container,
  restartPolicy: undefined,
  restartPolicyRules: undefined,
});

/** The CronJob's Job for one order. Each of its Pods runs once: a second attempt is a person's decision. */
export function resumeJob({ metadata: owner }: CronJob, { metadata, spec }: JobTemplate, order: Ordered): object {
  const pod = spec.template.spec;
  const isSidecar = ({ restartPolicy }: Container): boolean => restartPolicy === "Always";
  return {
    apiVersion: "batch/v1",
    kind: "Job",
    metadata: {
      name: `${owner.name.slice(0, NAME_LENGTH).replaceAll(".", "-")}-${order.id}`,
      labels: metadata.labels,
      annotations: {
        ...metadata.annotations,
        [ANNOTATIONS.cronJob]: owner.name,
        [ANNOTATIONS.order]: order.id,
        [ANNOTATIONS.period]: order.period,
      },
      // Not as its controller, or it would count toward the history limit and push out the Job that failed.
      ownerReferences: [{ apiVersion: "batch/v1", kind: "CronJob", name: owner.name, uid: owner.uid }],
    },
    spec: {
      ...spec,
      ...(spec.backoffLimitPerIndex === undefined ? { backoffLimit: 0 } : { backoffLimitPerIndex: 0 }),
      // Its `Ignore` rules replace a Pod whatever the limit is.
      podFailurePolicy: undefined,
      ttlSecondsAfterFinished: Math.max(spec.ttlSecondsAfterFinished ?? 0, KEPT_SECONDS),
      template: {
        ...spec.template,
        spec: {
          ...pod,
          restartPolicy: "Never",
          containers: pod.containers.map((each) => withOrder(withoutRestarts(each), order)),
          initContainers: pod.initContainers?.map((each) =>
            withOrder(isSidecar(each) ? each : withoutRestarts(each), order),
          ),
        },
      },
    },
  };
}
