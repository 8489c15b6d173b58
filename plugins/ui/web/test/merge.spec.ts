import { expect, test } from "@playwright/test";
import { changesOf, merge, withChanges, type About } from "../src/lib/merge";

type Case = [name: string, base: unknown, mine: unknown, theirs: unknown, merged: unknown, trouble?: string];

// prettier-ignore
const CASES: [Partial<About>, Case[]][] = [
  [{}, [
    ["a revoked scope stays revoked", ["admin", "read"], ["admin", "read", "trigger"], ["read"], ["read", "trigger"]],
    ["both add an entry", ["a"], ["a", "two"], ["a", "one"], ["a", "one", "two"]],
    ["both add the same entry", ["a"], ["a", "b", "c"], ["a", "b"], ["a", "b", "c"]],
    ["each removes an entry", ["a", "b"], ["a"], ["b"], []],
    ["nested members", { g: { a: ["1"], b: "" } }, { g: { a: ["1", "2"], b: "" } }, { g: { a: [], b: "x" } }, { g: { a: ["2"], b: "x" } }],
    ["a map loses one name and gains another", { a: "1", b: "1" }, { a: "1", b: "1", c: "1" }, { b: "2" }, { b: "2", c: "1" }],
    ["I edit what they removed", { a: "1" }, { a: "2" }, {}, { a: "2" }, "clash"],
    ["I remove what they edited", { a: "1" }, {}, { a: "2" }, {}, "clash"],
    ["both set a value", "5m", "9m", "7m", "9m", "clash"],
    ["both set the same value", "5m", "9m", "9m", "9m"],
    ["I append to another line", "a\nb", "a\nb\nc", "A\nb", "A\nb\nc"],
    ["I append after the line that they changed", "a\nb", "a\nb\nc", "a\nB", "a\nB\nc"],
    ["I append to the only line, which they changed", "a", "a\nc", "A", "A\nc"],
    ["neighbouring lines", "a\nb", "a\nB", "A\nb", "A\nB"],
    ["they remove the line before mine", "a\nb\nc", "a\nB\nc", "b\nc", "B\nc"],
    ["both append", "a", "a\nmine", "a\ntheirs", "a\ntheirs\nmine"],
    ["a line that both append is there once", "a", "a\nx\ny", "a\nx", "a\nx\ny", "clash"],
    ["a clash of lines spares the others", "a\nb\nc", "mine\nb\nc", "theirs\nb\nC", "mine\nb\nC", "clash"],
    ["CRLF is no edit", "a\r\nb", "a\nb\nc", "A\r\nb", "A\nb\nc"],
    ["two new texts are not joined", "", "a\n\nb", "c\n\nd", "a\n\nb", "clash"],
  ]],
  [{ limit: true }, [
    ["both narrow an open limit", [], ["b"], ["a"], ["a", "b"]],
    ["a limit is never emptied", ["a", "b"], ["a"], ["b"], ["b"], "emptied"],
    ["I lift a limit that they edited", ["a"], [], ["a", "b"], [], "clash"],
    ["they lift a limit that I edited", ["a"], ["a", "b"], [], ["a", "b"], "clash"],
  ]],
  [{ whole: true }, [
    ["arguments are no set", ["cp", "a", "b"], ["cp", "b", "a"], ["cp", "-v", "a", "b"], ["cp", "b", "a"], "clash"],
    ["their order of arguments is kept", ["a", "b"], ["a", "b"], ["b", "a", "a"], ["b", "a", "a"]],
  ]],
];

test("a merge puts only my edits on top of theirs, and tells where it cannot", () => {
  for (const [about, cases] of CASES) {
    for (const [name, base, mine, theirs, expected, trouble] of cases) {
      const { merged, changes } = merge({ base, mine, theirs }, () => ({ label: name, ...about }));
      expect.soft(merged, name).toEqual(expected);
      expect
        .soft(
          changes.flatMap((change) => change.trouble ?? []),
          name,
        )
        .toEqual(trouble ? [trouble] : []);
    }
  }
});

test("changes hold only the parts that differ", () => {
  const before = { name: "a", grant: { users: ["x"], env: [] as string[] } };
  const after = { name: "a", grant: { users: ["x"], env: ["E"] } };
  expect(changesOf(before, after)).toEqual({ grant: { env: ["E"] } });
  expect(withChanges(before, changesOf(before, after))).toEqual(after);
});
