// Turns what the readers found into destinations, each with its consumers and its doubts.

import type { Config } from '../config/config.js';
import { BadInput, describePlace, type Problem } from '../problem.js';
import { addUnder, distinct } from '../shared/lists.js';
import { shorten } from '../shared/shorten.js';
import { describeDefaults, mayCoexist, together } from './cases.js';
import { namesakesOf, reachOf } from './doubts.js';
import { type Group, groupsOf, merged, namesOf, targetsOf } from './groups.js';
import { type Consumer, type Destination, type Doubt, type Target, titleOf } from './model.js';
import type { Project } from './project.js';
import { holesOf, keyOf, rootOf, type Text } from './text.js';

const IGNORE_IT = (subject: string) =>
  `if it consumes nothing, list ${JSON.stringify(subject)} under notConsumers in the configuration`;

export function destinationsOf(project: Project, config: Config | undefined): Destination[] {
  const groups = withAliases(groupsOf(project), config);
  const namesakes = namesakesOf(groups);
  const apart = new Set(
    config?.destinations.filter((one) => one.isDistinct).flatMap(({ name }) => called(groups, name, namesOf)),
  );
  const doubts = new Map<Group, Doubt[]>();
  for (const group of groups) {
    const others = apart.has(group) ? [] : (namesakes.get(group) ?? []).filter((other) => !apart.has(other));
    const ofOthers = others.map((other) => namesakeDoubt(group, other));
    doubts.set(group, [...ofOthers, ...repeatDoubts(group), ...replacementDoubts(group)]);
  }

  for (const stray of distinct(project.strays, (one) => JSON.stringify([one.place, one.message, one.handed]))) {
    const { subject, message, place } = stray;
    if (config?.notConsumers.includes(subject)) continue;
    const reached = groups.filter(reachOf(stray));
    const help = [stray.help, IGNORE_IT(subject)].filter(Boolean).join('; ');
    for (const group of reached) doubts.get(group)?.push({ kind: 'unread', message, place, help });
    if (!stray.isQuiet && !reached.some(({ subscriptions }) => subscriptions.length > 0)) {
      project.notes.push({ message, place, help: stray.help });
    }
  }
  return groups.map((group) => destinationOf(group, doubts.get(group) ?? []));
}

/** Those that answer to a name. One whose first name it is hides the others. */
export function called<T>(all: readonly T[], name: string, names: (one: T) => readonly string[]): T[] {
  const exact = all.filter((one) => names(one)[0] === name);
  return exact.length > 0 ? exact : all.filter((one) => names(one).includes(name));
}

export function choose(destinations: readonly Destination[], name: string, place?: Problem['place']): Destination[] {
  const chosen = called(destinations, name, ({ aliases }) => aliases);
  if (chosen.length > 0) return chosen;
  const known = new Set(destinations.map(({ aliases }) => aliases[0]));
  const help = known.size > 0 ? `choose from ${shorten([...known].join(', '), 2000)}` : undefined;
  throw new BadInput(`there is no destination \`${shorten(name)}\``, { place, help });
}

function withAliases(groups: Group[], config: Config | undefined): Group[] {
  let result = groups;
  for (const { name, aliases } of config?.destinations.filter(({ aliases }) => aliases.length > 0) ?? []) {
    const same = new Set([name, ...aliases].flatMap((one) => called(result, one, namesOf)));
    const [first, ...rest] = same;
    if (first) result = result.flatMap((one) => (one === first ? merged([first, ...rest]) : same.has(one) ? [] : one));
  }
  return result;
}

const headOf = (group: Group) => {
  const { system, name, vhost, place } = targetsOf(group)[0] as Target;
  return { system, kind: group.kind, name, vhost, place };
};

function namesakeDoubt(group: Group, other: Group): Doubt {
  const head = headOf(other);
  const names = shorten([...new Set(other.subscriptions.map(({ consumer }) => consumer.name))].join(', '), 100);
  const message = `the ${titleOf(head)}, with ${names}, may be this same destination`;
  const [ours, theirs] = [group, other].map((one) => (targetsOf(one)[0] as Target).shapes[0] ?? []) as [Text[], Text[]];
  const differing = ours.flatMap((part, at) =>
    keyOf(part) === keyOf(theirs[at] ?? []) ? [] : [part, theirs[at] ?? []],
  );
  const inNames = differing.filter((part) => part === ours.at(-1) || part === theirs.at(-1)).flatMap(holesOf);
  const params = new Set(
    (inNames.length > 0 ? inNames : differing.flatMap(holesOf)).flatMap((hole) => rootOf(hole).param ?? []),
  );
  const byParams = params.size > 0 ? `give ${[...params].join(' and ')} with --param, or ` : '';
  const help = `${byParams}say in the configuration that it has \`aliases\`, or is \`distinct\``;
  return { kind: 'namesake', message, place: head.place, help };
}

/**
 * Environments that share a module each have its consumers, but never together. So too for files that have a consumer
 * of one name, on a destination that is only taken to be in one account.
 */
function repeatDoubts({ subscriptions, declarations }: Group): Doubt[] {
  const deployments = new Map<string, string>();
  for (const { target, consumer } of subscriptions) {
    const isAssumed = declarations.length === 0 && target.key.includes('AWS::AccountId');
    const id = JSON.stringify([consumer.name, isAssumed || consumer.place]);
    const earlier = deployments.get(id) ?? target.deployment;
    deployments.set(id, earlier);
    if (earlier === target.deployment) continue;
    const help = `check one environment at a time${isAssumed ? ', or give AWS::AccountId if they share it' : ''}`;
    const message = `${consumer.name} is deployed by both ${earlier} and ${target.deployment}`;
    return [{ kind: 'namesake', message, place: consumer.place, help }];
  }
  return [];
}

/** A bus keeps one rule of each name: whichever was put last. */
function replacementDoubts({ subscriptions }: Group): Doubt[] {
  const bySlot = new Map<string, Consumer[]>();
  for (const { consumer } of subscriptions) {
    if (consumer.slot === undefined) continue;
    const rival = bySlot.get(consumer.slot)?.find(({ when }) => together(when, consumer.when));
    if (rival) {
      const message = `${consumer.name} has the same name as ${rival.name}, so one replaces the other`;
      return [{ kind: 'namesake', message, place: consumer.place, help: 'give each a name of its own' }];
    }
    addUnder(bySlot, consumer.slot, consumer);
  }
  return [];
}

function destinationOf(group: Group, doubts: readonly Doubt[]): Destination {
  const { declarations, subscriptions } = group;
  const consumers = withUniqueNames(subscriptions.map(({ consumer }) => consumer));
  const makers = declarations.length > 0 ? declarations : targetsOf(group);
  const head = headOf(group);
  const notes = [...targetsOf(group), ...consumers].flatMap(({ notes = [] }) => notes);
  const defaults = [...targetsOf(group), ...consumers].flatMap(({ defaults = [] }) => defaults);
  const [first] = defaults;
  if (first) {
    const message = `checked with ${describeDefaults(defaults)}`;
    notes.push({ message, place: first.place, help: 'to check with another value, add --param NAME=VALUE' });
  }
  return {
    ...head,
    aliases: namesOf(group),
    exists: distinct(makers.map(({ when }) => when)),
    consumers,
    doubts: distinct([...consumers.flatMap(({ doubt }) => doubt ?? []), ...doubts]),
    notes: distinct([...notes, ...sharedHoleNotes(group)]),
  };
}

/** The files write one name with a hole in it, and are trusted to fill it in alike. */
function sharedHoleNotes(group: Group): Problem[] {
  const holes = targetsOf(group).flatMap(({ shapes }) => holesOf(shapes[0]?.at(-1) ?? []));
  const [first] = holes;
  if (!first || !holes.some(({ id, scope }) => id === first.id && scope !== first.scope)) return [];
  return [{ message: `${first.label} is taken to have one value in all the files that name this`, place: first.place }];
}

/** Namesakes in two modules are two consumers. The cases of one consumer, which rule each other out, keep one name. */
function withUniqueNames(consumers: readonly Consumer[]): Consumer[] {
  const byName = new Map<string, Consumer[]>();
  for (const consumer of consumers) {
    addUnder(byName, consumer.name, consumer);
  }
  return [...byName].flatMap(([name, all]) => {
    return mayCoexist(all) ? all.map((one) => ({ ...one, name: `${name} of ${describePlace(one.place)}` })) : all;
  });
}
