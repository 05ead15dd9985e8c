import { expect, test } from "vitest";
import { plainReading, readingsOf } from "./pasted-ids";

const IN_DOUBT = new Set(["a@x.jp", "b@x.jp", "Doe, Jo", '"odd', 'say "hi"', "1001", "1002"]);

test.each([
  ["lines with CRLF, blanks, padding and a repeat", "\uFEFF a@x.jp \r\n\r\nb@x.jp\t\ra@x.jp\n", ["a@x.jp", "b@x.jp"]],
  ["IDs that are not known", "c\nd", ["c", "d"]],
  ["one line of commas", 'a@x.jp, "b@x.jp",c', ["a@x.jp", "b@x.jp", "c"]],
  ["an ID that holds a comma", "Doe, Jo\nc", ["Doe, Jo", "c"]],
  ["a spreadsheet's quotes", '"Doe, Jo"\r\n"say ""hi"""\r\n', ["Doe, Jo", 'say "hi"']],
  ["a quote that never closes", '"odd\na@x.jp', ['"odd', "a@x.jp"]],
  ["a table with one column of IDs", "Time\tTo\n09:00\ta@x.jp\n09:01\tb@x.jp", ["To", "a@x.jp", "b@x.jp"]],
  ["a table in which an amount looks like an ID", "1001;1002\n1003;5", undefined],
  ["commas that may or may not belong to the IDs", "Doe, Jo\na@x.jp,b@x.jp", undefined],
  ["nothing", " \n\t\n", undefined],
])("%s", (_, text, ids) => {
  expect(plainReading(readingsOf(text), IN_DOUBT)?.ids).toEqual(ids);
});
