import { expect, test } from "vitest";
import { describeCommand } from "./links";
import { cronJobWithTemplate } from "./replies";
import { resumeJob } from "./resume-job";

const ORDER = { id: "01990000-0000-7000-8000-000000000001", period: "$(SECRET)" };

function jobOf(name, job, pod) {
  const { cronJob, template } = cronJobWithTemplate.parse({
    metadata: { name, namespace: "a", uid: "b", creationTimestamp: "2026-01-01T00:00:00Z" },
    spec: { schedule: "@daily", jobTemplate: { spec: { ...job, template: { spec: { containers: [], ...pod } } } } },
  });
  return JSON.parse(JSON.stringify(resumeJob(cronJob, template, ORDER)));
}

test("nothing in a resume's Job can run a part again, and all else is the template's", () => {
  const { spec } = jobOf(
    "report",
    { backoffLimit: 4, ttlSecondsAfterFinished: 0, podFailurePolicy: { rules: [{ action: "Ignore" }] }, newerField: 1 },
    {
      restartPolicy: "OnFailure",
      initContainers: [{ name: "proxy", restartPolicy: "Always" }],
      containers: [
        { name: "main", restartPolicy: "OnFailure", restartPolicyRules: [], env: [{ name: "A", valueFrom: {} }] },
      ],
    },
  );
  const env = [
    { name: "RESUMEGATE_PERIOD", value: "$$(SECRET)" },
    { name: "RESUMEGATE_ORDER_ID", value: ORDER.id },
  ];
  expect(spec).toEqual({
    backoffLimit: 0,
    ttlSecondsAfterFinished: 604_800,
    newerField: 1,
    template: {
      spec: {
        restartPolicy: "Never",
        initContainers: [{ name: "proxy", restartPolicy: "Always", env }],
        containers: [{ name: "main", env: [...env, { name: "A", valueFrom: {} }] }],
      },
    },
  });
});

test("an indexed Job of the longest name runs each index once, under a valid host name", () => {
  const { metadata, spec } = jobOf("nightly.".repeat(6) + "last", { backoffLimitPerIndex: 2 }, {});
  expect(`${metadata.name}-99999`).toMatch(/^[a-z0-9-]{63}$/);
  expect([spec.backoffLimitPerIndex, spec.backoffLimit]).toEqual([0, undefined]);
});

test("a name that a shell would read is quoted in the command", () => {
  expect(describeCommand("a", "b; rm 'c'")).toBe(String.raw`kubectl describe --namespace=a 'job/b; rm '\''c'\'''`);
});
