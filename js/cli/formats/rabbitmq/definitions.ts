// The exchanges and bindings in the definitions that RabbitMQ exports. All files describe one broker.

import type { Source } from '../../input/source.js';
import type { Place, Problem } from '../../problem.js';
import { eachCase, type Scenario } from '../../project/cases.js';
import type { Consumer, Filter, Target } from '../../project/model.js';
import { anyOf } from '../../project/placeholders.js';
import type { Project } from '../../project/project.js';
import { firstHoleIn, literalOf, showText, type Text } from '../../project/text.js';
import { addUnder } from '../../shared/lists.js';
import { shorten } from '../../shared/shorten.js';
import { at, type Mapping, textOf } from '../../shared/tree.js';
import type { Parsed } from '../sorted.js';
import { filterOfBinding, ROUTED_TYPES } from './bindings.js';
import { type Entry, entriesIn, type Name, nameOf } from './entries.js';
import { alternateByPolicy } from './policies.js';

/** Every virtual host has these, and exports leave them out. */
const BUILT_IN = new Map([
  ['amq.headers', 'headers'],
  ['amq.match', 'headers'],
  ['amq.topic', 'topic'],
  ['amq.direct', 'direct'],
  ['amq.fanout', 'fanout'],
]);

interface Exchange {
  readonly name: Name;
  declaration?: Entry;
  readonly bindings: Entry[];
  readonly notes: Problem[];
}

export function readDefinitions(project: Project, files: readonly Parsed<Mapping>[]): void {
  const broker = new Broker(project);
  for (const { source, root } of files) project.attempt(source.name, () => broker.add(source, root));
  for (const exchange of broker.exchanges.values()) {
    project.attempt(placeOf(exchange).file, () => broker.report(exchange));
  }
}

const placeOf = ({ declaration, bindings }: Exchange): Place => ((declaration ?? bindings[0]) as Entry).place;

class Broker {
  readonly exchanges = new Map<string, Exchange>();
  readonly #policies: Entry[] = [];

  constructor(private readonly project: Project) {}

  add(source: Source, root: Mapping): void {
    this.project.record(source, 'RabbitMQ definitions');
    const list = (key: string, noun: string) => entriesIn(this.project, source, root, key, noun);
    for (const entry of list('exchanges', 'exchange')) this.#declare(entry);
    for (const entry of list('bindings', 'binding'))
      this.#exchange(nameOf(entry, entry.text('source'))).bindings.push(entry);
    this.#policies.push(...list('policies', 'policy'));
    for (const { node, place } of list('parameters', 'parameter')) {
      const [name, exchange] = [textOf(at(node, 'name')) ?? 'shovel', textOf(at(node, 'value', 'src-exchange'))];
      if (exchange === undefined) continue;
      const message = `the shovel ${name} binds a queue of its own to ${exchange}`;
      this.project.strays.push({ subject: name, systems: ['rabbitmq'], place, message, handed: [[exchange]] });
    }
  }

  #exchange(name: Name): Exchange {
    const exchange = this.exchanges.get(name.key) ?? { name, bindings: [], notes: [] };
    this.exchanges.set(name.key, exchange);
    return exchange;
  }

  #declare(entry: Entry): void {
    const exchange = this.#exchange(nameOf(entry, entry.text('name')));
    const [earlier, type] = [exchange.declaration, showText(entry.text('type'))];
    const title = shorten(showText(exchange.name.text));
    if (earlier && showText(earlier.text('type')) !== type) {
      throw entry.source.error(entry.node, `the exchange \`${title}\` is declared twice, with different types`);
    }
    if (earlier && earlier.source !== entry.source) {
      const message = `${earlier.source.name} declares ${title} too, and the bindings of both are checked together`;
      exchange.notes.push({ message, place: entry.place, help: 'if they are two brokers, check one file at a time' });
    }
    exchange.declaration ??= entry;
  }

  /** How it routes. Undefined if no file says. */
  #typeOf({ name, declaration }: Exchange): Text | undefined {
    if (!declaration)
      return BUILT_IN.has(showText(name.text)) ? [BUILT_IN.get(showText(name.text)) as string] : undefined;
    const type = declaration.text('type');
    return (showText(type) === 'x-delayed-message' && declaration.optional('arguments', 'x-delayed-type')) || type;
  }

  report(exchange: Exchange): void {
    const { name, bindings, declaration } = exchange;
    const [type, place, title] = [this.#typeOf(exchange), placeOf(exchange), showText(name.text)];
    const known = type && literalOf(type);
    if (title === '' || known === 'fanout') return;
    if (!type || (known !== undefined && !ROUTED_TYPES.includes(known))) {
      const why = type ? `its type is ${known}` : 'no file declares it, so its type is unknown';
      const message = `the exchange ${title} is not checked: ${why}`;
      // Under a placeholder, it may be one that is checked.
      if (!type && firstHoleIn(name.text, name.vhost)) {
        this.project.strays.push({ subject: title, systems: ['rabbitmq'], place, message });
      } else this.project.notes.push({ message, place });
      return;
    }

    const alternate = this.#alternateOf(exchange);
    const consumers = queuesOf(bindings).flatMap(([queue, own]) => {
      const about = { name: queue, aliases: [queue.replace(/ \(exchange\)$/, '')], place: (own[0] as Entry).place };
      return casesOf(about, (scenario) => anyOf(own.map((binding) => filterOfBinding(binding, type, scenario))));
    });
    const notes = [...exchange.notes];
    if (alternate) {
      const about = {
        name: `${alternate.name} (alternate exchange)`,
        aliases: [alternate.name],
        place,
        stage: 'after' as const,
      };
      const rest = casesOf(about, (scenario) => this.#takenBy(alternate.exchange, new Set([exchange]), scenario));
      consumers.push(...rest);
      const ending = rest.length > 0 ? '' : ', from which no binding that was read takes it';
      notes.push({ place, message: `what no binding takes goes to the alternate exchange ${alternate.name}${ending}` });
    }
    const vhost = showText(name.vhost) === '/' ? undefined : showText(name.vhost);
    const shapes = [[name.vhost, name.text]];
    const target: Target = {
      system: 'rabbitmq',
      kind: 'exchange',
      key: name.key,
      shapes,
      name: title,
      vhost,
      place,
      deployment: '',
      when: [],
      notes,
    };
    if (declaration) this.project.declarations.push(target);
    for (const consumer of consumers) this.project.subscriptions.push({ target, consumer });
  }

  /** Its own argument comes before any policy. */
  #alternateOf({ name, declaration }: Exchange) {
    const text = declaration?.optional('arguments', 'alternate-exchange') ?? alternateByPolicy(this.#policies, name);
    if (!text) return undefined;
    return { name: showText(text), exchange: this.exchanges.get(nameOf({ vhost: name.vhost }, text).key) };
  }

  /** What gets anywhere from an exchange, through its own alternate too. Undefined if nothing is known to. */
  #takenBy(exchange: Exchange | undefined, seen: Set<Exchange>, scenario: Scenario): Filter | undefined {
    const type = exchange && !seen.has(exchange) ? this.#typeOf(exchange) : undefined;
    if (!exchange || !type) return undefined;
    if (literalOf(type) === 'fanout' && exchange.bindings.length > 0) return { rules: [] };
    const own = ROUTED_TYPES.includes(showText(type))
      ? exchange.bindings.map((one) => filterOfBinding(one, type, scenario))
      : [];
    const rest = this.#takenBy(this.#alternateOf(exchange)?.exchange, seen.add(exchange), scenario);
    if (rest && rest.rules.length === 0 && !rest.unresolved) return rest;
    const all = rest ? [...own, rest] : own;
    return all.length > 0 ? anyOf(all) : undefined;
  }
}

/** All the bindings of one queue are one consumer, which gets a message once. */
function queuesOf(bindings: readonly Entry[]): [string, Entry[]][] {
  const byName = new Map<string, Entry[]>();
  for (const binding of bindings) {
    const suffix = textOf(at(binding.node, 'destination_type')) === 'exchange' ? ' (exchange)' : '';
    const name = showText(binding.text('destination')) + suffix;
    addUnder(byName, name, binding);
  }
  return [...byName];
}

type About = Pick<Consumer, 'name' | 'aliases' | 'place' | 'stage'>;

function casesOf(about: About, filtering: (scenario: Scenario) => Filter | undefined): Consumer[] {
  const consumers: Consumer[] = [];
  eachCase([], (scenario) => {
    const filter = filtering(scenario);
    if (filter) consumers.push({ ...about, when: scenario.when, defaults: [], ...filter });
  });
  return consumers;
}
