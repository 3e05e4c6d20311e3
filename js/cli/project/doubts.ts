// Finds what might consume from a destination without being among its consumers.
import { addUnder } from '../shared/lists.js';
import { together } from './cases.js';
import { type Group, targetsOf } from './groups.js';
import type { Stray, Target } from './model.js';
import { holesOf, keyOf, literalOf, mayEqual, type Text } from './text.js';

/** One is enough for the verdict, and a few for the reader. */
const MOST_NAMESAKES = 5;

interface Entry {
  readonly group: Group;
  /** One for each way in which the files spell it. */
  readonly targets: readonly Target[];
  readonly creators: ReadonlySet<string>;
}

const nameIn = (shape: readonly Text[]) => shape.at(-1) ?? [];

function entryOf(group: Group): Entry {
  const spelling = ({ key, deployment, when }: Target) => JSON.stringify([key, deployment, when]);
  const declared = new Set(group.declarations.map(({ key }) => key));
  const others = group.subscriptions.map(({ target }) => target).filter(({ key }) => !declared.has(key));
  const targets = new Map([...group.declarations, ...others].map((target) => [spelling(target), target]));
  return { group, targets: [...targets.values()], creators: new Set(group.declarations.map((one) => one.deployment)) };
}

/** For each group, others with consumers that may turn out to be the same destination. */
export function namesakesOf(groups: readonly Group[]): Map<Group, Group[]> {
  const entries = groups.map(entryOf);
  const consumed = entries.filter(({ group }) => group.subscriptions.length > 0);
  const literalsOf = ({ targets }: Entry) =>
    targets.flatMap(({ shapes }) => shapes.map((shape) => literalOf(nameIn(shape))));
  // Two names without holes can be one only if they are equal, which spares most comparisons.
  const byName = new Map<string | undefined, Entry[]>();
  for (const entry of consumed) {
    for (const name of new Set(literalsOf(entry))) {
      addUnder(byName, name, entry);
    }
  }

  return new Map(
    entries.map((entry) => {
      const names = literalsOf(entry);
      const candidates = names.includes(undefined)
        ? consumed
        : new Set([undefined, ...names].flatMap((name) => byName.get(name) ?? []));
      const found: Group[] = [];
      for (const other of candidates) {
        if (other !== entry && mayBeOne(entry, other) && found.push(other.group) === MOST_NAMESAKES) break;
      }
      return [entry.group, found];
    }),
  );
}

function mayBeOne(first: Entry, second: Entry): boolean {
  const [a, b] = [first.group, second.group];
  const mayBeEither = (a.isKindGuessed || b.isKindGuessed) && a.kind !== 'address' && b.kind !== 'address';
  if (a.kind !== b.kind && !mayBeEither) return false;
  // What one deployment creates twice is two things.
  const hasPattern = first.targets.some((one) => one.isPattern) || second.targets.some((one) => one.isPattern);
  for (const creator of hasPattern ? [] : first.creators) if (second.creators.has(creator)) return false;
  return first.targets.some((one) =>
    second.targets.some(
      (other) => one.system === other.system && together(one.when, other.when) && mayName(one, other),
    ),
  );
}

function mayName(first: Target, second: Target): boolean {
  const [made, other] = first.madeUpAround === undefined ? [second, first] : [first, second];
  const around = made.madeUpAround;
  if (around === undefined) {
    const fit = (a: readonly Text[], b: readonly Text[]) => a.every((part, at) => mayEqual(part, b[at] ?? []));
    return first.shapes.some((a) => second.shapes.some((b) => fit(a, b)));
  }
  if (other.madeUpAround !== undefined) return false;
  // Nobody knows a made-up name before it is deployed, so it can only be pasted or passed to another deployment.
  return other.shapes.map(nameIn).some((name) => {
    const known = name.filter((part) => typeof part === 'string');
    if (known.length > 0) return known.some((part) => part.includes(around));
    return other.deployment !== made.deployment || holesOf(name).some((hole) => hole.from || hole.unreadOwner);
  });
}

/** The text, and those that its holes are worked out from. */
const withSources = (text: Text): Text[] => [
  text,
  ...holesOf(text).flatMap(({ from = [] }) => from.flatMap(withSources)),
];

/** Tells for any group whether the stray may consume from it. */
export function reachOf({ systems, handed, subject }: Stray): (group: Group) => boolean {
  const given = handed?.flatMap(withSources).map(keyOf).join('\n');
  const isHanded = ({ shapes }: Target) =>
    shapes
      .map(nameIn)
      .some((name) => given?.includes(keyOf(name)) || holesOf(name).some((hole) => hole.unreadOwner === subject));
  return (group) =>
    targetsOf(group).some((target) => systems.includes(target.system) && (given === undefined || isHanded(target)));
}
