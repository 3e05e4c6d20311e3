// Puts together what the files are sure to mean by one destination.
import type { Consumer, Kind, Target } from './model.js';
import type { Project } from './project.js';

export interface Group {
  readonly kind: Kind;
  /** Some file left it open whether this is a queue or a topic. */
  isKindGuessed: boolean;
  readonly declarations: Target[];
  readonly subscriptions: { target: Target; consumer: Consumer }[];
}

export const targetsOf = (group: Group): Target[] => [
  ...group.declarations,
  ...group.subscriptions.map(({ target }) => target),
];

/** What a user may call it. The first tells it from its namesakes, as far as a name can. */
export function namesOf(group: Group): string[] {
  const names = targetsOf(group).flatMap(({ name, aliases = [], vhost, place }) => {
    if (name === undefined) return [group.kind === 'map' ? place.file : group.kind];
    if (group.kind !== 'exchange') return [name, ...aliases];
    return vhost === undefined ? [name, `/${name}`] : [`${vhost}/${name}`, name];
  });
  return [...new Set(names)];
}

export function groupsOf({ declarations, subscriptions, synonyms }: Project): Group[] {
  const keyOf = joinedKeys(synonyms);
  const stated = [...declarations, ...subscriptions.map(({ target }) => target)];
  // One file that calls a JMS destination a topic speaks for those that do not say.
  const topics = new Set(stated.filter(({ kind }) => kind === 'topic').map(keyOf));
  const kindOf = (target: Target) => target.kind ?? (topics.has(keyOf(target)) ? 'topic' : 'queue');
  const idOf = (target: Target) => `${kindOf(target)} ${keyOf(target)}`;

  const owners = new Map<string, Set<string>>();
  for (const one of declarations) owners.set(idOf(one), (owners.get(idOf(one)) ?? new Set()).add(one.deployment));

  const groups = new Map<string, Group>();
  const groupOf = (target: Target): Group => {
    // Two deployments that each create a destination are as likely to be two environments as to share it.
    const all = owners.get(idOf(target));
    const owner = all && all.size > 1 && all.has(target.deployment) ? target.deployment : undefined;
    const id = JSON.stringify([idOf(target), owner]);
    const group = groups.get(id) ?? { kind: kindOf(target), isKindGuessed: false, declarations: [], subscriptions: [] };
    group.isKindGuessed ||= target.kind === undefined;
    groups.set(id, group);
    return group;
  };
  for (const subscription of subscriptions) groupOf(subscription.target).subscriptions.push(subscription);
  for (const declaration of declarations) groupOf(declaration).declarations.push(declaration);
  return [...groups.values()];
}

/** Gives synonyms one key. */
function joinedKeys(synonyms: Project['synonyms']): (target: Target) => string {
  const parents = new Map<string, string>();
  const keyOf = ({ system, key }: Target) => {
    let root = `${system} ${key}`;
    while (parents.has(root)) root = parents.get(root) as string;
    return root;
  };
  for (const [first, second] of synonyms) {
    if (keyOf(first) !== keyOf(second)) parents.set(keyOf(second), keyOf(first));
  }
  return keyOf;
}

export function merged([first, ...rest]: readonly [Group, ...Group[]]): Group {
  const all = [first, ...rest];
  return {
    kind: (all.find(({ isKindGuessed }) => !isKindGuessed) ?? first).kind,
    isKindGuessed: all.every(({ isKindGuessed }) => isKindGuessed),
    declarations: all.flatMap(({ declarations }) => declarations),
    subscriptions: all.flatMap(({ subscriptions }) => subscriptions),
  };
}
