export const jobList = {} as const;
