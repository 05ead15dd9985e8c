export const lifeErrors = {} as const;
