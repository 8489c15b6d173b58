type Members = Record<string, unknown>;

function hasMembers(value: unknown): value is Members {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function namesIn(...all: Members[]): string[] {
  return [...new Set(all.flatMap((one) => Object.keys(one)))];
}

function member(owner: Members, name: string): unknown {
  return Object.hasOwn(owner, name) ? owner[name] : undefined;
}

/** For JSON values. The order of members does not count. */
export function isSame(one: unknown, other: unknown): boolean {
  return hasMembers(one) && hasMembers(other)
    ? namesIn(one, other).every((name) => isSame(member(one, name), member(other, name)))
    : JSON.stringify(one) === JSON.stringify(other);
}

/** Lays my edits of `base` over theirs, member by member. Where both changed the same one, mine stands. */
export function merged<T>(base: T, mine: T, theirs: T): T {
  if (isSame(base, mine)) {
    return theirs;
  }
  if (!hasMembers(base) || !hasMembers(mine) || !hasMembers(theirs)) {
    return mine;
  }
  const members = namesIn(theirs, mine).map(
    (name) => [name, merged(member(base, name), member(mine, name), member(theirs, name))] as const,
  );
  return Object.fromEntries(members.filter(([, value]) => value !== undefined)) as T;
}
