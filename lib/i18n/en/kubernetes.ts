/** What the Kubernetes connector says. */
export const kubernetes = {} as const;
