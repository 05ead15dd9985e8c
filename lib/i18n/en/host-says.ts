export const hostSays = {} as const;
