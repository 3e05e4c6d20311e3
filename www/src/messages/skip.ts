// Finds the end of a message that could not be read, so that it spoils no other.

/** A string, which a line break ends, or a bracket. */
const TOKEN = /"(?:[^"\\]|\\.)*"?|[[\]{}]/g;

const indentOf = (line: string) => line.length - line.trimStart().length;

export function endOfLine(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end < 0 ? text.length : end;
}

/** Just past the object that opens at `start`; or if it never closes, at the first line that is not its own. */
export function endOfObject(text: string, start: number, lineStart: number): number {
  const indent = indentOf(text.slice(lineStart, start + 1));
  const open: string[] = [];
  let isValueDue = false;
  for (let at = start; at < text.length; at = endOfLine(text, at) + 1) {
    const line = text.slice(at, endOfLine(text, at));
    const isDeeper = indentOf(line) > indent;
    // An item of a list that is not indented still has a comma after it, or the end of the list.
    const isItem =
      open.at(-1) === '[' &&
      (line.trimEnd().endsWith(',') || /^\s*]/.test(text.slice(at + line.length, at + line.length + 80)));
    const continues = /^\s*{/.test(line) ? (isDeeper && isValueDue) || isItem : isDeeper || /^\s*(["}\]]|$)/.test(line);
    if (at > start && !continues) return at;
    for (const { 0: token, index } of line.matchAll(TOKEN)) {
      if (token === '{' || token === '[') open.push(token);
      else if (token === '}') open.length = open.lastIndexOf('{');
      else if (token === ']' && open.at(-1) === '[') open.pop();
      // This one closes the list that the message is in.
      else if (token === ']' && open.length === 1 && !/^\s*}/.test(line.slice(index + 1, index + 80)))
        return at + index;
      if (open.length === 0) return at + index + 1;
    }
    isValueDue = open.at(-1) === '[' || line.trimEnd().endsWith(':');
  }
  return text.length;
}
