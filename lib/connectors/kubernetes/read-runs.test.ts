// What a control plane with no nodes cannot be brought to do, or only in hours. Each case is a row of readings.
import { expect, test } from "vitest";
import { readRuns } from "./read-runs";
import { cronJobReply, jobReply, podReply } from "./replies";
import { scheduleOf } from "./schedule";

const START = Date.parse("2026-10-01T00:00:00Z");
const at = (minutes) => new Date(START + minutes * 60_000).toISOString();
const nameAt = (minutes) => `report-${START / 60_000 + minutes}`;
const meta = (name, minutes, more = {}) => ({
  name,
  namespace: "a",
  uid: name,
  creationTimestamp: at(minutes),
  ...more,
});
const ended = (type) => ({ conditions: [{ type, status: "True", reason: "Reason" }] });
const COMPLETE = { ...ended("Complete"), succeeded: 1, completionTime: at(1) };
const FAILED = { ...ended("Failed"), failed: 1 };

const job = (status = {}, { minutes = 0, spec = {}, ...more } = {}) => ({
  metadata: meta(nameAt(minutes), minutes, more),
  spec,
  status,
});
const exit = (exitCode) => ({ terminated: { exitCode } });
const [RUNNING, PULLING] = [{ running: {} }, { waiting: { reason: "ErrImagePull" } }];
const pod = (name, phase, state, { status = {}, spec = {}, container = {}, ...more } = {}) => ({
  metadata: meta(name, 0, more),
  spec,
  status: { phase, containerStatuses: state ? [{ name: "main", state, ...container }] : [], ...status },
});
const DISRUPTED = { status: { conditions: [{ type: "DisruptionTarget", status: "True", reason: "DeletionByPodGC" }] } };
const ON_FAILURE = { restartPolicy: "OnFailure" };

/** Gives each run's last record, in the order in which the runs came. */
async function records(readings, spec = {}) {
  const told = new Map();
  let seen;
  for (const { minute = 1, jobs = [], pods = [], status = { lastScheduleTime: at(0) } } of readings) {
    const cronJob = cronJobReply.parse({
      metadata: meta("report", -1000),
      spec: { schedule: "*/10 * * * *", jobTemplate: { spec: { template: { spec: {} } } }, ...spec },
      status,
    });
    const now = Date.parse(at(minute));
    const read = () =>
      readRuns({
        settings: {},
        cronJob,
        schedule: scheduleOf(cronJob.spec, undefined, now),
        jobs: jobs.map((each) => jobReply.parse(each)),
        podsOf: () => pods.map((each) => podReply.parse(each)),
        seen,
        stored: async () => new Map([...told].map(([runId, { evidence }]) => [runId, evidence])),
        now,
      });
    const first = await read();
    for (const record of first.records) told.set(record.runId, JSON.parse(JSON.stringify(record)));
    // As after a crash before the cursor was stored.
    for (const record of (await read()).records) expect(record).toEqual(told.get(record.runId));
    seen = JSON.parse(JSON.stringify(first.seen));
  }
  return [...told.values()];
}

const brief = ({ status, stageStates, evidence }) =>
  `${stageStates ? "not started" : status}${evidence.willRetry ? ", will retry" : ""}`;

test.each([
  [
    "a Pod that came and went unseen is counted",
    [{ jobs: [job({ ...COMPLETE, failed: 1 })], pods: [pod("b", "Succeeded", exit(0))] }],
    ["failed", "succeeded"],
  ],
  [
    "a Job whose Pods have all gone says how each ended",
    [{ jobs: [job({ ...COMPLETE, failed: 2 })] }],
    ["failed", "failed", "succeeded"],
  ],
  [
    "a Pod that vanishes uncounted is unknown",
    [{ jobs: [job()], pods: [pod("a", "Running", RUNNING)] }, { jobs: [job()] }],
    ["unknown, will retry"],
  ],
  [
    "it has succeeded if the Job then says so",
    [{ jobs: [job()], pods: [pod("a", "Running", RUNNING)] }, { jobs: [job()] }, { jobs: [job(COMPLETE)] }],
    ["succeeded"],
  ],
  [
    "a drained Pod that exits with 0 has not succeeded",
    [{ jobs: [job({ failed: 1 })], pods: [pod("a", "Succeeded", exit(0), { deletionTimestamp: at(1) })] }],
    ["failed, will retry"],
  ],
  [
    "a deleted Pod whose node has gone silent is unknown, and does not stay running",
    [{ minute: 5, jobs: [job({ failed: 1 })], pods: [pod("a", "Running", RUNNING, { deletionTimestamp: at(1) })] }],
    ["unknown, will retry"],
  ],
  [
    "no Pod of a Job that failed has succeeded",
    [{ jobs: [job(FAILED)], pods: [pod("a", "Succeeded", exit(0))] }],
    ["failed"],
  ],
  [
    "two Pods that both succeeded are two successes",
    [{ jobs: [job(COMPLETE)], pods: [pod("a", "Succeeded", exit(0)), pod("b", "Succeeded", exit(0))] }],
    ["succeeded", "succeeded"],
  ],
  [
    "a Pod that its node rejected wrote nothing",
    [{ jobs: [job(FAILED)], pods: [pod("a", "Failed", null, { status: { reason: "OutOfcpu" } })] }],
    ["not started"],
  ],
  [
    "an evicted one that shows no container may have",
    [{ jobs: [job(FAILED)], pods: [pod("a", "Failed", null, { status: { reason: "Evicted" } })] }],
    ["failed"],
  ],
  [
    "so may one that was waiting on a node that is lost",
    [{ jobs: [job(FAILED)], pods: [pod("a", "Failed", PULLING, DISRUPTED)] }],
    ["failed"],
  ],
  [
    "so may one that failed in an init container",
    [
      {
        jobs: [job(FAILED)],
        pods: [pod("a", "Failed", PULLING, { status: { initContainerStatuses: [{ name: "init", state: exit(1) }] } })],
      },
    ],
    ["failed"],
  ],
  [
    "a sidecar's restarts and its exit are no attempts",
    [
      {
        jobs: [job(COMPLETE)],
        pods: [
          pod("a", "Succeeded", exit(0), {
            spec: { initContainers: [{ name: "proxy", restartPolicy: "Always" }] },
            status: { initContainerStatuses: [{ name: "proxy", restartCount: 2, state: exit(143) }] },
          }),
        ],
      },
    ],
    ["succeeded"],
  ],
  [
    "a Pod that is deleted between two restarts may have started again",
    [
      {
        jobs: [job()],
        pods: [pod("a", "Running", { waiting: {} }, { spec: ON_FAILURE, container: { lastState: exit(1) } })],
      },
      { jobs: [job(FAILED)] },
    ],
    ["failed", "failed"],
  ],
  [
    "a Job that gets no Pod is a stop after five minutes",
    [{ jobs: [job()] }, { minute: 6, jobs: [job()] }, { minute: 7, jobs: [job()] }],
    ["not started, will retry"],
  ],
  [
    "its Pod is another attempt when it comes",
    [
      { minute: 6, jobs: [job()] },
      { minute: 7, jobs: [job(COMPLETE)], pods: [pod("a", "Succeeded", exit(0))] },
    ],
    ["not started", "succeeded"],
  ],
  [
    "a Job that fails with no Pod wrote nothing",
    [{ jobs: [job()] }, { jobs: [job(ended("Failed"))] }],
    ["not started"],
  ],
  [
    "a shard that was run again is a failure before the success",
    [
      { jobs: [job({}, { spec: { completions: 2 } })] },
      { jobs: [job({ ...COMPLETE, succeeded: 2, failed: 1 }, { spec: { completions: 2 } })] },
    ],
    ["failed", "succeeded"],
  ],
  [
    "a Job that is replaced under its name keeps the first one's runs",
    [
      { jobs: [job(FAILED)], pods: [pod("a", "Failed", exit(1))] },
      { jobs: [job({}, { uid: "new" })], pods: [pod("b", "Running", RUNNING)] },
    ],
    ["failed", "running"],
  ],
  [
    "a Job that is removed between two Pods may have had another",
    [{ jobs: [job({ failed: 1 })], pods: [pod("a", "Failed", exit(1))] }, {}],
    ["failed", "unknown"],
  ],
  [
    "a removed Job has succeeded if its CronJob says so",
    [
      { jobs: [job()], pods: [pod("a", "Running", RUNNING)] },
      { status: { lastScheduleTime: at(0), lastSuccessfulTime: at(1) } },
    ],
    ["succeeded"],
  ],
  [
    "a success that no Job explains was a rerun by hand",
    [
      { jobs: [job(FAILED)], pods: [pod("a", "Failed", exit(1))] },
      { minute: 3, jobs: [job(FAILED)], status: { lastScheduleTime: at(0), lastSuccessfulTime: at(2) } },
    ],
    ["failed", "succeeded"],
  ],
  [
    "a success that was seen is not told again once its Job has gone",
    [
      { jobs: [job(COMPLETE)], pods: [pod("a", "Succeeded", exit(0))] },
      { status: { lastScheduleTime: at(0), lastSuccessfulTime: at(1) } },
    ],
    ["succeeded"],
  ],
  [
    "a list that wrongly came back empty is put right by the next",
    [
      { jobs: [job()], pods: [pod("a", "Running", RUNNING)] },
      {},
      { jobs: [job(COMPLETE)], pods: [pod("a", "Succeeded", exit(0))] },
    ],
    ["succeeded"],
  ],
])("%s", async (_, readings, expected) => {
  expect((await records(readings)).map(brief)).toEqual(expected);
});

test("after an outage, each scheduled time whose Job may have been removed is unknown", async () => {
  const last = { minute: 31, jobs: [job(COMPLETE, { minutes: 30 })], status: { lastScheduleTime: at(30) } };
  const told = await records([{ jobs: [job(COMPLETE)] }, last]);
  expect(told.map(({ scheduledAt, status }) => [scheduledAt, status])).toEqual([
    [at(0), "succeeded"],
    [at(10), "unknown"],
    [at(20), "unknown"],
    [at(30), "succeeded"],
  ]);
});

test("a scheduled time that the readings saw pass gets no run", async () => {
  const [first, later] = [
    [job(COMPLETE)],
    { jobs: [job(COMPLETE), job({}, { minutes: 30 })], status: { lastScheduleTime: at(30) } },
  ];
  const told = await records([{ jobs: first }, { minute: 29.9, jobs: first }, { minute: 30.4, ...later }]);
  expect(told.map(({ scheduledAt }) => scheduledAt)).toEqual([at(0), at(30)]);
});

test("with no cron schedule, a Job made by hand follows a run that failed, and no other", async () => {
  const byHand = { metadata: meta("again", 2), spec: {}, status: {} };
  const followed = async (status) =>
    (await records([{ jobs: [job(status)] }, { minute: 3, jobs: [job(status), byHand] }], { schedule: "@every 1h" }))[1]
      .follows;
  expect([await followed(FAILED), await followed(COMPLETE)]).toEqual([`${nameAt(0)}/1`, undefined]);
});
