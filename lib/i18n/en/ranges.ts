export const ranges = {} as const;
