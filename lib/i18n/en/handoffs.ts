export const handoffs = {} as const;
