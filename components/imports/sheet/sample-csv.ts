export const SAMPLE_CSV = `job,period,runId,status,startedAt,lastSeenAt,lastStage,external,reason
daily-report,2026-10-02,a1,failed,2026-10-03 09:00,2026-10-03 09:04,save,unknown,notify timed out`;
