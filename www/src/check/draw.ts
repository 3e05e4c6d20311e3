// Cuts a subject's values into cells, and has the analyser decide what happens in each.
import { Selector } from 'message-selector';
import { check, type Verdict } from 'message-selector/check';
import { type Schemas, type Source, toSelector } from '../model/compile';
import { isScalar, jmsLiteral, type Scalar } from '../model/words';
import type { Cell, Drawing, Extent } from './drawing';
import { infer } from './infer';
import { asOptions } from './judge';
import { boundariesOf, canonical, declared, isNumeric, type Numeric } from './landmarks';
import { conditionOn, isSame, type Subject, subjectsOf } from './subjects';

const MOST_DRAWINGS = 6;
const MOST_VALUES = 24;
/** Cells times selectors, over all the drawings: each costs a few questions. */
const MOST_MARKS = 1200;
/** For each of the many small questions. */
const MAX_STEPS = 300_000;
/** Whether every message of a cell has two takers is asked of each pair of them. */
const MOST_PAIRED = 8;

type Outline = Pick<Cell, 'kind' | 'label' | 'condition'>;

/** A double equals every long that rounds to it. Unlike the long itself, it then equals a neighbour too. */
function equalTo(name: string, value: Scalar): string {
  const test = `${name} = ${jmsLiteral(value)}`;
  if (typeof value !== 'bigint' || BigInt(Number(value)) === value) return test;
  return `${test} AND ${name} <> ${Number(value - 1n) === Number(value) ? value - 1n : value + 1n}`;
}

const valueCell = (name: string, value: Scalar): Outline => ({
  kind: 'value',
  label: value === '' ? "''" : String(value),
  condition: equalTo(name, value),
});

function lineCells(name: string, cuts: Numeric[]): Outline[] {
  const interval = (low: Numeric | undefined, high: Numeric | undefined): Outline => {
    const tests = [
      low !== undefined && `${name} > ${jmsLiteral(low)}`,
      high !== undefined && `${name} < ${jmsLiteral(high)}`,
    ];
    const label =
      low === undefined ? `below ${high}` : high === undefined ? `above ${low}` : `between ${low} and ${high}`;
    return { kind: 'interval', label, condition: tests.filter(Boolean).join(' AND ') };
  };
  return [
    interval(undefined, cuts[0]),
    ...cuts.flatMap((cut, at) => [valueCell(name, cut), interval(cut, cuts[at + 1])]),
  ];
}

/** Undefined if the subject has no values to cut at, or too many. */
function outline(subject: Subject, sources: Source[], schemas: Schemas, inferred: Schemas) {
  const { name, part, keys } = subject;
  const { values, bounds } = declared(schemas[part], keys);
  const numbers = sources.flatMap((source) => boundariesOf(source, subject));
  const isLine = values.length === 0 && numbers.length + bounds.length > 0;
  const listed = values.length > 0 ? values : declared(inferred[part], keys).values;
  const mentioned = isLine ? [...numbers, ...bounds] : listed.filter(isScalar);
  const marks = [...new Set(mentioned.map((mark) => (isNumeric(mark) ? canonical(mark) : mark)))];
  if (marks.length === 0 || marks.length > MOST_VALUES) return undefined;
  const cells = isLine
    ? lineCells(
        name,
        (marks as Numeric[]).sort((a, b) => (a < b ? -1 : 1)),
      )
    : marks.map((value) => valueCell(name, value));
  const other = `${name} IS NOT NULL AND NOT (${cells.map(({ condition }) => condition).join(' OR ')})`;
  cells.push(
    { kind: 'rest', label: 'other', condition: other },
    { kind: 'rest', label: 'absent', condition: `${name} IS NULL` },
  );
  return { shape: isLine ? ('line' as const) : ('row' as const), cells };
}

/** "Some" needs a message on each side: failing to prove "all" is not enough. */
function extentOf(none: Verdict, all: () => Verdict): Extent {
  if (none === 'proved') return 'none';
  return { proved: 'all', refuted: none === 'refuted' ? 'some' : 'undecided', undecided: 'undecided' }[all()] as Extent;
}

function decide(cell: Outline, subject: Subject, selectors: Selector[], schemas: Schemas): Cell {
  const ask = (parts: Selector[]) =>
    check(new Map(parts.map((part, at) => [String(at), part])), {
      ...asOptions(schemas),
      maxSteps: MAX_STEPS,
      maxFindings: 1,
    });
  // Never UNKNOWN, so that NOT gives every other message. With that among the selectors, only the cell can have gaps.
  const inside = conditionOn(
    subject,
    cell.kind === 'rest' ? cell.condition : `${subject.name} IS NOT NULL AND ${cell.condition}`,
  );
  const outside = Selector.not(inside);
  const takeAll = (parts: Selector[]) => ask([...parts, outside]).coverage.verdict;
  if (takeAll([]) === 'proved') {
    return { ...cell, isValid: false, taken: selectors.map(() => 'none'), gap: 'none', overlap: 'none' };
  }

  const confined = selectors.map((selector) => Selector.and(inside, selector));
  const { coverage, exclusivity, unreachable } = ask([...confined, outside]);
  // Any message that one takes overlaps with the empty selector.
  const takesNone = (selector: Selector) => ask([selector, Selector.compile('')]).exclusivity.verdict;
  const taken = confined.map((selector, at) =>
    unreachable.includes(String(at)) ? 'none' : extentOf(takesNone(selector), () => takeAll([selector])),
  );
  const takers = confined.filter((_, at) => taken[at] !== 'none');
  const isAllGap = () =>
    takers.length === 0 ? 'proved' : taken.includes('some') || taken.includes('all') ? 'refuted' : 'undecided';
  const isAllOverlap = () => {
    if (taken.filter((extent) => extent === 'all').length > 1) return 'proved';
    if (coverage.verdict === 'refuted') return 'refuted';
    if (takers.length > MOST_PAIRED) return 'undecided';
    return takeAll(takers.flatMap((one, at) => takers.slice(0, at).map((other) => Selector.and(one, other))));
  };
  return {
    ...cell,
    isValid: true,
    taken,
    gap: extentOf(coverage.verdict, isAllGap),
    overlap: extentOf(exclusivity.verdict, isAllOverlap),
  };
}

/** A line keeps its shape: an invalid cell stays if it is between valid ones, or is the end of a valid stretch. */
function trimLine(cells: Cell[]): Cell[] {
  const line = cells.filter(({ kind }) => kind !== 'rest');
  const isNeeded = ({ kind, isValid }: Cell, at: number) =>
    isValid || (kind === 'value' && (line[at - 1]?.isValid || line[at + 1]?.isValid));
  const rest = cells.filter(({ kind, isValid }) => kind === 'rest' && isValid);
  return [...line.slice(line.findIndex(isNeeded), line.findLastIndex(isNeeded) + 1), ...rest];
}

export function draw(sources: (Source & { label: string })[], schemas: Schemas) {
  const named = new Map(sources.map((source) => [source.label, toSelector(source)]));
  const selectors = [...named.values()];
  const inferred = infer(named, [], ['headers', 'events']);
  const subjects = selectors
    .flatMap(subjectsOf)
    .filter((subject, at, all) => all.findIndex((other) => isSame(subject, other)) === at);
  const drawings: Drawing[] = [];
  const undrawn: string[] = [];
  let marksLeft = MOST_MARKS;
  for (const subject of subjects) {
    const plan =
      subject.isPlain && drawings.length < MOST_DRAWINGS ? outline(subject, sources, schemas, inferred) : undefined;
    const cost = (plan?.cells.length ?? 0) * selectors.length;
    const affordable = plan && cost <= marksLeft ? plan.cells : [];
    marksLeft -= affordable.length * selectors.length;
    const decided = affordable.map((cell) => decide(cell, subject, selectors, schemas));
    const cells = plan?.shape === 'line' ? trimLine(decided) : decided.filter(({ isValid }) => isValid);
    if (plan && cells.some(({ kind }) => kind !== 'rest')) {
      drawings.push({ title: subject.title, shape: plan.shape, labels: [...named.keys()], cells });
    } else undrawn.push(subject.title);
  }
  return { drawings, undrawn };
}
