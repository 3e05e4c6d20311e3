// Expands Fn::ForEach, and AWS::Include of a local file. What cannot be expanded stays as it is written.
import { readData } from '../../input/data.js';
import type { Project } from '../../project/project.js';
import { itemsOf, known, lift, listOf, mapOf, member, membersOf, stringOf, type Value } from '../../project/value.js';
import { DEEPEST, TOO_DEEP } from '../../shared/tree.js';
import { callOf, macroIn } from './calls.js';
import { localPath } from './nesting.js';

/** Gives a list of texts, if it is the same in every case. */
type Collect = (collection: Value) => readonly string[] | undefined;

export function expand(project: Project, value: Value, collect: Collect, depth = 0): Value {
  if (depth > DEEPEST) throw value.origin.source.error(value.origin, `what this includes is ${TOO_DEEP}`);
  const inner = (part: Value) => expand(project, part, collect, depth + 1);
  project.spend(1, value.origin);
  if (value.kind === 'list') return listOf(value.items.map(inner), value.origin);
  if (value.kind !== 'map') return value;

  const entries: [string, Value][] = [];
  const keyStarts = new Map(value.keyStarts);
  for (const [key, item] of value.members) {
    const made =
      key === 'Fn::Transform'
        ? included(project, item)
        : key.startsWith('Fn::ForEach')
          ? looped(project, item, collect)
          : undefined;
    if (made?.length === 1 && made[0]?.kind !== 'map' && value.members.size === 1) return inner(made[0] as Value);
    const parts = made?.map(inner);
    if (!parts || parts.some((part) => part.kind !== 'map'))
      entries.push([key, macroIn(value) === key ? item : inner(item)]);
    for (const part of parts ?? []) {
      for (const [name, child] of membersOf(part)) {
        // Two that could not be expanded may have one key, and either tells that the map is not whole.
        entries.push([name, child]);
        const start =
          part.kind === 'map' && part.origin.source === value.origin.source ? part.keyStarts?.get(name) : undefined;
        if (start !== undefined) keyStarts.set(name, start);
      }
    }
  }
  return { ...mapOf(entries, value.origin), keyStarts };
}

function included(project: Project, macro: Value): Value[] | undefined {
  if (stringOf(member(macro, 'Name')) !== 'AWS::Include') return undefined;
  const path = localPath(macro.origin.source, stringOf(member(macro, 'Parameters', 'Location')));
  const source = path === undefined ? undefined : project.open(path, 'CloudFormation');
  if (source) project.spend(source.text.length, macro.origin);
  const root = source && readData(source);
  return source && root && [lift(source, root)];
}

function looped(project: Project, loop: Value, collect: Collect): Value[] | undefined {
  const [identifier, collection, body] = itemsOf(loop);
  const name = stringOf(identifier);
  if (name === undefined || !collection || body?.kind !== 'map') return undefined;
  return collect(collection)?.map((item) => {
    project.spend(body.size, loop.origin);
    return withItem(body, name, item, false);
  });
}

/** The identifier counts in keys, in `Ref`, and in the text of `Fn::Sub`. */
function withItem(value: Value, name: string, item: string, isInSub: boolean): Value {
  const fill = (text: string) =>
    text.replaceAll(`\${${name}}`, () => item).replaceAll(`&{${name}}`, () => item.replace(/[^A-Za-z\d]/g, ''));
  if (value.kind === 'scalar')
    return isInSub && typeof value.value === 'string' ? known(fill(value.value), value.origin) : value;
  if (value.kind === 'list') {
    return listOf(
      value.items.map((one, at) => withItem(one, name, item, isInSub && at === 0)),
      value.origin,
    );
  }
  if (value.kind !== 'map') return value;
  const call = callOf(value);
  if (call?.name === 'Ref' && stringOf(call.argument) === name) return known(item, value.origin);
  const entries = Array.from(
    value.members,
    ([key, one]) => [fill(key), withItem(one, name, item, key === 'Fn::Sub')] as const,
  );
  const keyStarts = new Map(Array.from(value.keyStarts ?? [], ([key, start]) => [fill(key), start]));
  return { ...mapOf(entries, value.origin), keyStarts };
}
