/** What the GitHub Actions connector says. */
export const github = {} as const;
