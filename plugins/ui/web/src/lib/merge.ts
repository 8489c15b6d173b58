import { mergeLines } from "./mergeLines";

/** What a form knows of one of its values. */
export interface About {
  label: string;
  /** A list that allows anything when it is empty. */
  limit?: boolean;
  /** Its parts mean something only together, as a program's arguments do. */
  whole?: boolean;
}

/** Something that they changed. */
export interface Change extends About {
  theirs: unknown;
  /** Mine replaces theirs; or theirs stays, since both edits together would empty a limit. */
  trouble?: "clash" | "emptied";
}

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

/** The members of `after` that differ from those of `before`, and of a nested one only the parts that do. */
export function changesOf<T extends object>(before: T, after: T): Partial<T> {
  const changed = Object.entries(after).flatMap(([name, value]: [string, unknown]) => {
    const old = member(before as Members, name);
    return isSame(old, value) ? [] : [[name, hasMembers(old) && hasMembers(value) ? changesOf(old, value) : value]];
  });
  return Object.fromEntries(changed) as Partial<T>;
}

/** The reverse of `changesOf`. */
export function withChanges<T extends object>(before: T, changes: Partial<T>): T {
  const changed = Object.entries(changes).map(([name, value]: [string, unknown]) => {
    const old = member(before as Members, name);
    return [name, hasMembers(old) && hasMembers(value) ? withChanges(old, value) : value];
  });
  return { ...before, ...(Object.fromEntries(changed) as Partial<T>) };
}

type Outcome = [value: unknown, trouble?: Change["trouble"]];

function mergeEntries(base: unknown[], mine: unknown[], theirs: unknown[], limit?: boolean): Outcome {
  // Lifting a limit is more than taking its entries away, so it does not mix with an edit of them.
  if (limit && (mine.length === 0 || theirs.length === 0)) {
    return [mine, "clash"];
  }
  const kept = theirs.filter((entry) => mine.includes(entry) || !base.includes(entry));
  const entries = [...new Set([...kept, ...mine.filter((entry) => !base.includes(entry))])];
  return limit && entries.length === 0 ? [theirs, "emptied"] : [entries];
}

function mergeValues(base: unknown, mine: unknown, theirs: unknown, { limit, whole }: About): Outcome {
  if (isSame(base, mine) || isSame(mine, theirs)) {
    return [theirs];
  }
  if (!whole && Array.isArray(base) && Array.isArray(mine) && Array.isArray(theirs)) {
    return mergeEntries(base, mine, theirs, limit);
  }
  const isText = (value: unknown): value is string => typeof value === "string" && value !== "";
  if (!whole && isText(base) && isText(mine) && isText(theirs)) {
    const { text, clash } = mergeLines(base, mine, theirs);
    return clash ? [text, "clash"] : [text];
  }
  return [mine, "clash"];
}

/** Lays my edits of `base` over theirs: objects member by member, lists entry by entry, and texts line by line. */
export function merge<T>(
  drafts: { base: T; mine: T; theirs: T },
  aboutOf: (path: string[]) => About,
): { merged: T; changes: Change[] } {
  const changes: Change[] = [];
  function at(path: string[], base: unknown, mine: unknown, theirs: unknown): unknown {
    if (isSame(base, theirs)) {
      return mine;
    }
    const about = aboutOf(path);
    if (!about.whole && hasMembers(base) && hasMembers(mine) && hasMembers(theirs)) {
      const members = namesIn(theirs, mine, base).map(
        (name) => [name, at([...path, name], member(base, name), member(mine, name), member(theirs, name))] as const,
      );
      return Object.fromEntries(members.filter(([, value]) => value !== undefined));
    }
    const [value, trouble] = mergeValues(base, mine, theirs, about);
    changes.push({ ...about, theirs, trouble });
    return value;
  }
  return { merged: at([], drafts.base, drafts.mine, drafts.theirs) as T, changes };
}
