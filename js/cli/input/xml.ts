// Reads XML. The parser fetches nothing; entities that the file itself declares are expanded here, within a budget.
import { parseXml, XmlElement, XmlError, XmlText } from '@rgrove/parse-xml';
import type { Span } from 'message-selector';
import { shorten } from '../shared/shorten.js';
import { ensureRoom } from './memory.js';
import type { Source } from './source.js';

export type { XmlElement };

/** An element, with the file that it is in. */
export interface Element {
  readonly source: Source;
  readonly element: XmlElement;
}

const COST = { marks: /[<&]|=\s*["']/g, mostMarks: 2 ** 21, bytesPerMark: 600, noun: 'tags, attributes and entities' };

export function readXml(source: Source): XmlElement {
  ensureRoom(source, COST);
  // The declaration has served its purpose, and the parser would refuse one with a blank line or a comment above it.
  // Nor would it take the no-break spaces of pasted indentation inside a tag. Both become spaces, so offsets hold.
  const xml = source.text.replace(/<\?xml\s[^<>]*\?>|^[ \u00a0]+/gm, (found) => found.replace(/./g, ' '));
  try {
    const options = { includeOffsets: true, resolveUndefinedEntity: entityResolver(source) };
    return parseXml(xml, options).root as XmlElement;
  } catch (error) {
    if (error instanceof RangeError) throw source.error({ start: 0 }, 'invalid XML: it is nested too deeply');
    if (!(error instanceof XmlError)) throw error;
    // The parser counts code points.
    let start = 0;
    for (let count = 0; count < error.pos; count++) start += (xml.codePointAt(start) ?? 0) > 0xffff ? 2 : 1;
    const isSign = /^(<[\s=>\d]|&\s)/m.test(xml.slice(start, start + 2)) || /[<&]$/.test(xml.slice(0, start));
    const cause = shorten(error.message.replace(/ \(line \d+, column \d+\)\n.*/s, ''), 200);
    throw source.error(
      { start },
      `invalid XML: ${cause}`,
      isSign ? 'in text, write &lt; for < and &amp; for &' : undefined,
    );
  }
}

const DECLARATION = /<!--[\s\S]*?(?:-->|$)|<!ENTITY\s+([^\s%<>]+)\s+(?:"([^"]*)"|'([^']*)'|SYSTEM|PUBLIC)/g;
const MOST_EXPANDED = 2 ** 20;
const DEEPEST_ENTITY = 32;

function entityResolver(source: Source): (reference: string) => string | undefined {
  const declared = new Map<string, { start: number; value: string | undefined }>();
  for (const { 1: name, 2: double, 3: single, index } of source.text.matchAll(DECLARATION)) {
    if (name && !declared.has(`&${name};`)) declared.set(`&${name};`, { start: index, value: double ?? single });
  }
  let budget = MOST_EXPANDED;
  const resolve = (reference: string, depth: number): string | undefined => {
    const entity = declared.get(reference);
    if (!entity) return undefined;
    const refuse = (why: string, help?: string) =>
      source.error(entity, `the entity ${shorten(reference)} ${why}`, help);
    if (entity.value === undefined)
      throw refuse('is external, and those are never fetched', 'put its text in the file');
    // A declaration's character references are expanded when it is read, and what they spell when it is used.
    const text = entity.value.replace(/&#(\d+|x[\da-fA-F]+);/g, (written, code) => {
      const character = Number(code.replace('x', '0x'));
      return character === 38 || character === 60 ? String.fromCharCode(character) : written;
    });
    if (text.includes('<')) throw refuse('holds markup, which is not supported', 'write it where it is used');
    budget -= entity.value.length + 1;
    if (budget < 0 || depth > DEEPEST_ENTITY) throw refuse('expands to too much text, or refers to itself');
    try {
      const options = { resolveUndefinedEntity: (inner: string) => resolve(inner, depth + 1) };
      return parseXml(`<a>${text}</a>`, options).text;
    } catch (error) {
      throw error instanceof XmlError ? refuse('has a bad reference in it') : error;
    }
  };
  return (reference) => resolve(reference, 0);
}

/** The name without its namespace prefix. Each version of the descriptor has another namespace. */
export function localName({ name }: XmlElement): string {
  return name.slice(name.indexOf(':') + 1);
}

export const parentOf = ({ parent }: XmlElement) => (parent instanceof XmlElement ? parent : undefined);

export function namespaceOf(element: XmlElement): string | undefined {
  const key = element.name.includes(':') ? `xmlns:${element.name.split(':')[0]}` : 'xmlns';
  let owner: XmlElement | undefined = element;
  while (owner && owner.attributes[key] === undefined) owner = parentOf(owner);
  return owner?.attributes[key];
}

export const childElements = ({ children }: XmlElement) => children.filter((child) => child instanceof XmlElement);

/** The elements at a path of names. */
export function elements(parent: XmlElement, ...path: string[]): XmlElement[] {
  const step = (parents: XmlElement[], name: string) =>
    parents
      .flatMap(({ children }) => children)
      .filter((child): child is XmlElement => child instanceof XmlElement && localName(child) === name);
  return path.reduce(step, [parent]);
}

/** The element and all under it, in the order written. */
export function* descendants(root: XmlElement): Generator<XmlElement> {
  const pending = [root];
  for (let element = pending.pop(); element; element = pending.pop()) {
    yield element;
    for (const child of element.children.toReversed()) if (child instanceof XmlElement) pending.push(child);
  }
}

export interface Content extends Span {
  readonly text: string;
}

/** An attribute's value, trimmed. The parser does not say where that is, so the line is found by the name. */
export function attributeOf(source: Source, element: XmlElement, name: string): Content | undefined {
  const text = element.attributes[name]?.trim();
  if (text === undefined) return undefined;
  const end = element.children[0]?.start ?? element.end;
  const offset = source.text.slice(element.start, end).search(new RegExp(`(?<=\\s)${name}\\s*=`));
  return { text, start: element.start + Math.max(offset, 0), end };
}

/** An element's text, trimmed, and where that is. */
export function contentOf(source: Source, element: XmlElement): Content {
  const nested = element.children.find((child) => child instanceof XmlElement);
  if (nested) throw source.error(nested, `<${element.name}> must hold only text`, 'in text, write &lt; for <');
  const first = element.children.find((child) => child instanceof XmlText);
  const lead = first ? /^(\s|<!\[CDATA\[)*/.exec(source.text.slice(first.start, first.start + 4096))?.[0] : '';
  return { text: element.text.trim(), start: (first ?? element).start + (lead?.length ?? 0), end: element.end };
}
