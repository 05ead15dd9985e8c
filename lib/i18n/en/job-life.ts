export const jobLife = {} as const;
