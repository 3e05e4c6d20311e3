// A JSON or YAML map of consumers' names to selectors.
import type { Source } from '../input/source.js';
import type { Target } from '../project/model.js';
import { filled, filterOf, fromParams } from '../project/placeholders.js';
import type { Project } from '../project/project.js';
import { joinText } from '../project/text.js';
import { shorten } from '../shared/shorten.js';
import { describeNode, type Mapping, type Node, textOf } from '../shared/tree.js';
import { compiles } from '../syntax.js';

const COMPARISON = /[=<>]\s*('|-?\d|true\b|false\b)|\b(in\s*\(|i?like\s+'|between\s+-?\d|is\s+(not\s+)?null\b)/i;

/** For a file that was not named. Half is enough, so that a mistake in one selector does not hide the file. */
export function looksLikeMap({ entries }: Mapping): boolean {
  const texts = Array.from(entries.values(), ({ value }) => textOf(value));
  const isSelector = (text: string) => COMPARISON.test(text) && (compiles('jms', text) || compiles('where', text));
  const written = texts.filter((text) => text !== undefined && text !== '') as string[];
  return !texts.includes(undefined) && written.length > 0 && written.filter(isSelector).length * 2 >= written.length;
}

export function readMap(project: Project, source: Source, root: Mapping, isWhere: boolean): void {
  project.record(source, 'a map of selectors');
  const [file, place] = [source.name, source.place(root.start)];
  const target: Target = {
    system: 'map',
    kind: 'map',
    key: file,
    shapes: [],
    name: undefined,
    place,
    deployment: file,
    when: [],
  };
  const filler = fromParams((name) => project.param(name));
  for (const [name, { start, value }] of root.entries) {
    const origin = { source, start: value.start, end: value.end };
    const text = filled(joinText(selectorText(source, name, start, value)), origin, filler);
    const filter = filterOf(isWhere ? 'where' : 'jms', text, origin);
    project.subscriptions.push({
      target,
      consumer: { name, place: source.place(start), when: [], defaults: [], ...filter },
    });
  }
}

function selectorText(source: Source, name: string, start: number, value: Node): string {
  const text = textOf(value);
  if (text === undefined) {
    const [message, help] =
      value.kind === 'scalar'
        ? ['has no selector', 'for a consumer that takes everything, write ""']
        : [`is ${describeNode(value)}, not selector text`, 'a map of selectors has one text under each name'];
    throw source.error({ start }, `\`${shorten(name)}\` ${message}`, help);
  }
  // YAML sees no quotes inside a bare value, so `tag = 'a #b'` is cut at the space.
  const isCut = value.kind === 'scalar' && value.bare && text.split("'").length % 2 === 0;
  if (isCut && /^[ \t]+#.*'/.test(source.text.slice(value.end, value.end + 4096))) {
    const message = `YAML takes the rest of the selector of \`${shorten(name)}\`, from the #, as a comment`;
    throw source.error({ start: value.end }, message, 'put the whole selector in double quotes');
  }
  return text;
}
