const FLAWS = {
  twice: "work done twice",
  wronglyGreen: "green with work missing or wrong",
  dropped: "starts dropped with no alert",
} as const;

class Counts extends Map<string, number> {
  add(name: string): void {
    this.set(name, this.of(name) + 1);
  }

  of(name: string): number {
    return this.get(name) ?? 0;
  }

  get total(): number {
    return [...this.values()].reduce((sum, count) => sum + count, 0);
  }
}

/** What a number of histories came to. */
export class Tally {
  /** Each flaw once, by job and work. */
  readonly flaws = { twice: new Set<string>(), wronglyGreen: new Set<string>(), dropped: new Set<string>() };
  /** Only those that struck. */
  readonly faults = new Counts();
  /** What people and schedulers did besides. */
  readonly events = new Counts();
  /** One for each piece of work. */
  readonly endings = new Counts();

  /** The first few of each kind. */
  get examples(): string[] {
    return Object.entries(FLAWS).flatMap(([kind, name]) =>
      [...this.flaws[kind as keyof typeof FLAWS]].slice(0, 10).map((flaw) => `${name}: ${flaw}`),
    );
  }

  shareOf(ending: string): number {
    return this.endings.of(ending) / this.endings.total;
  }

  toString(): string {
    const table = (title: string, rows: [string, number][]) =>
      [`| ${title} | |`, "|---|---|", ...rows.map(([name, count]) => `| ${name} | ${count} |`)].join("\n");
    const mostFirst = (counts: Counts) => [...counts].sort(([, one], [, other]) => other - one);
    const flaws = Object.entries(FLAWS).map(([kind, name]): [string, number] => [
      name,
      this.flaws[kind as keyof typeof FLAWS].size,
    ]);
    return [
      table(`${this.faults.total} kills and faults`, mostFirst(this.faults)),
      table("besides", mostFirst(this.events)),
      table(`how ${this.endings.total} pieces of work ended`, mostFirst(this.endings)),
      table("at the destination", flaws),
      ...this.examples,
    ].join("\n\n");
  }
}
