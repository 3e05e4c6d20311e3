// What may come next in each language.
import type { Completion } from '@codemirror/autocomplete';
import { EACH, keysOf, parsePath, spellPath } from '../messages/paths';
import type { Place, Places } from '../messages/places';
import { writeJson } from '../messages/sample';
import { factsOf, type Part, type Syntax } from '../model/syntaxes';
import { jmsLiteral, jmsName, pubSubKey, type Scalar } from '../model/words';

export type SamplePlaces = (part: Part) => Places;

/** The text before the word that is being typed, and the quote that the word opens with. */
interface Spot {
  before: string;
  quote: string | undefined;
  syntax: Syntax;
}

const keywords = (list: string): Completion[] => list.split(',').map((label) => ({ label, type: 'keyword' }));

const BEFORE_OPERAND = keywords('NOT,TRUE,FALSE');
const AFTER_OPERAND = keywords('AND,OR,BETWEEN,IN,LIKE,IS NULL,IS NOT NULL,NOT BETWEEN,NOT IN,NOT LIKE,ESCAPE');
const WHERE_BEFORE_OPERAND = keywords('ANY,EVERY,LOWER,UPPER,LENGTH,TIMESTAMP');
const WHERE_AFTER_OPERAND = keywords('ILIKE,NOT ILIKE,SATISFIES,END');
const AFTER_IS = keywords('NULL,NOT NULL');
const AFTER_NAME_NOT = keywords('BETWEEN,IN,LIKE,NULL');
const AWS_OPERATORS = keywords(
  '"prefix","suffix","wildcard","equals-ignore-case","cidr","numeric","anything-but","exists"',
);
const AMQP_MODES = keywords('"all","any","all-with-x","any-with-x"');

const PATH = String.raw`((?:"(?:[^"]|"")+"|[\p{L}\p{N}_$.]|\[(?:\*|\d+)\])+)`;
const OPERAND_DUE = /(^|[(,=<>+*/%-]|\b(and|or|not|between|i?like|satisfies))\s*$/i;
const COMPARED = new RegExp(String.raw`${PATH}\s*(?:=|<>|!=|(?:\s+not)?\s+in\s*\([^()]*)\s*$`, 'iu');
const QUANTIFIER = new RegExp(String.raw`\b(?:any|every)\s+(\w+)\s+in\s+${PATH}\s+satisfies\b`, 'giu');

/** By the text that names each. */
type Named = Map<string, Place>;

function names(named: Iterable<[string, Place]>): Completion[] {
  // The shortest paths come first.
  return Array.from(named, ([label, { types, path }]) => ({
    label,
    detail: [...types].join(' or '),
    type: 'property',
    boost: 2 - path.length,
  }));
}

function values(place: Place | undefined, write: (value: Scalar) => string): Completion[] {
  return Array.from(place?.values ?? [], (value) => ({ label: write(value), type: 'constant', boost: 2 }));
}

function headersAs(places: SamplePlaces, write: (name: string) => string): Named {
  return new Map(Array.from(places('headers').values(), (place) => [write(`${place.path[0]}`), place]));
}

/** The event's paths, those of each quantifier's item, and the headers where they are apart from the event. */
function placesInWhere(before: string, places: SamplePlaces): Named {
  const named: Named = new Map(places('events'));
  for (const [, item = '', list = ''] of before.matchAll(QUANTIFIER)) {
    const prefix = spellPath([...parsePath(list), EACH]);
    for (const [name, place] of [...named]) {
      if (name.startsWith(prefix)) named.set(item + name.slice(prefix.length), { ...place, path: [item] });
    }
  }
  for (const [name, place] of headersAs(places, jmsName)) if (!named.has(name)) named.set(`$headers.${name}`, place);
  return named;
}

export function sqlOptions({ before, quote, syntax }: Spot, places: SamplePlaces): Completion[] {
  const isWhere = syntax === 'where';
  const named = isWhere ? placesInWhere(before, places) : headersAs(places, jmsName);
  const compared = COMPARED.exec(before)?.[1] ?? '';
  const known = values(named.get(compared) ?? named.get(jmsName(compared.replace(/^"|"$/g, ''))), jmsLiteral);
  if (quote === "'") return known;
  if (quote === '"') return names(headersAs(places, (name) => `"${name.replaceAll('"', '""')}"`));
  if (/\bis\s+$/i.test(before)) return AFTER_IS;
  const isList = ([name, { types }]: [string, Place]) => types.has('array') || name.includes('[*]');
  if (isWhere && /\bin\s+$/i.test(before)) return names([...named].filter(isList));
  if (/\b(any|every)\s+$/i.test(before)) return [];
  if (!OPERAND_DUE.test(before)) return isWhere ? [...AFTER_OPERAND, ...WHERE_AFTER_OPERAND] : AFTER_OPERAND;
  if (!OPERAND_DUE.test(before.replace(/\bnot\s+$/i, ''))) return AFTER_NAME_NOT;
  const operands = names([...named].filter(([name]) => !isWhere || !name.includes('[*]')));
  return [...known, ...operands, ...BEFORE_OPERAND, ...(isWhere ? WHERE_BEFORE_OPERAND : [])];
}

export function jsonOptions({ before, syntax }: Spot, places: SamplePlaces): Completion[] {
  // The brackets that are still open, each with the latest key inside it.
  const open: { bracket: string; key?: string }[] = [];
  for (const [token, key] of before.matchAll(/"((?:[^"\\]|\\.)*)"\s*:|"(?:[^"\\]|\\.)*"|[[\]{}]/g)) {
    const inner = open.at(-1);
    if (token === '{' || token === '[') open.push({ bracket: token });
    else if (token === '}' || token === ']') open.pop();
    else if (inner && key !== undefined) inner.key = key;
  }
  // A list that is not of `$or` holds a key's conditions.
  const list = open.findIndex(({ bracket }, at) => bracket === '[' && open[at - 1]?.key !== '$or');
  const isKeyDue = open.at(-1)?.bracket === '{' && /[{,]\s*$/.test(before);
  if (isKeyDue && list >= 0) return AWS_OPERATORS;

  const holders = open.slice(0, isKeyDue ? -1 : list >= 0 ? list : undefined);
  const keys = holders.flatMap(({ key }) => (key === undefined || key === '$or' ? [] : [key]));
  if (syntax === 'amqp' && keys[0] === 'x-match') return AMQP_MODES;
  const below = [...places(factsOf(syntax).reads).values()].filter(({ path }) => {
    const own = keysOf(path);
    return own.length === keys.length + Number(isKeyDue) && keys.every((key, at) => own[at] === key);
  });
  if (!isKeyDue) return below.flatMap((place) => values(place, writeJson));
  const members = below.filter(({ path }) => path.at(-1) !== EACH);
  const named = new Map(members.map((place) => [writeJson(place.path.at(-1)), place]));
  return [...names(named), ...keywords(syntax === 'amqp' ? '"x-match"' : '"$or"')];
}

export function pubSubOptions({ before, quote }: Spot, places: SamplePlaces): Completion[] {
  const named = headersAs(places, (name) => `attributes.${pubSubKey(name)}`);
  const compared = /(attributes\.(?:"[^"]*"|[\w-]+))\s*(?:!?=|,)\s*$/.exec(before)?.[1];
  if (compared !== undefined) return values(named.get(compared), (value) => writeJson(`${value}`));
  if (quote !== undefined) return [];
  if (!/(^|[(-]|\b(AND|OR|NOT))\s*$/.test(before)) return keywords('AND,OR');
  return [...names(named), ...keywords('NOT,hasPrefix')];
}

export const topicOptions = (places: SamplePlaces) => values(places('headers').get('topic'), String);
