/** Every name that finds a job, from its first to its present one. */
export function namesOf({ name, formerNames = [] }: { name: string; formerNames?: string[] }): string[] {
  return [...formerNames, name];
}
