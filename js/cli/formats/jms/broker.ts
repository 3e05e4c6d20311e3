// Artemis's broker.xml, and the same broker as WildFly configures it: the filters of queues, diverts and bridges.
import { basename, dirname, join } from 'node:path';
import type { Source } from '../../input/source.js';
import {
  attributeOf,
  contentOf,
  descendants,
  type Element,
  elements,
  localName,
  parentOf,
  readXml,
  type XmlElement,
} from '../../input/xml.js';
import type { Consumer, Target } from '../../project/model.js';
import { showText } from '../../project/text.js';
import { placeOf } from '../../project/value.js';
import type { Parsed } from '../sorted.js';
import { type Case, type Listeners, type Written, writtenIn } from './listeners.js';
import { type JmsKind, jmsTarget } from './names.js';
import { type Layer, layerOf } from './properties.js';

/** Artemis writes a setting as an element, a filter as its `string`, and WildFly both as attributes. */
function setting({ source, element }: Element, ...names: string[]): Written | undefined {
  for (const name of names) {
    const [child] = elements(element, name);
    const content =
      attributeOf(source, element, name) ??
      (child && (attributeOf(source, child, 'string') ?? contentOf(source, child)));
    if (content) return writtenIn(source, content);
  }
  return undefined;
}

const nameOf = (written: Written | undefined) => showText(written?.text ?? []);

export function systemProperties({ source, root }: Parsed<XmlElement>): Layer {
  const properties = elements(root, 'system-properties', 'property');
  return layerOf(
    source,
    properties.map(({ attributes: { name = '', value = '' } }) => [name, value]),
  );
}

export function readBroker(listeners: Listeners, source: Source, root: XmlElement, kind: string): void {
  listeners.project.record(source, kind);
  const broker = new Broker(listeners, source.name);
  const all = broker.elementsOf(source, root, kind);
  for (const one of all) broker.readQueue(one);
  for (const one of all) broker.readForwarder(one);
}

class Broker {
  /** By address, how its queues share messages: as a JMS queue's consumers do, or a topic's. */
  readonly #routing = new Map<string, Set<'address' | 'topic'>>();

  constructor(
    private readonly listeners: Listeners,
    private readonly file: string,
  ) {}

  /** With those of the files that it includes. */
  elementsOf(source: Source, root: XmlElement, kind: string): Element[] {
    const { project } = this.listeners;
    return [...descendants(root)].flatMap((element) => {
      const href = localName(element) === 'include' ? element.attributes.href : undefined;
      if (href === undefined) return [{ source, element }];
      const paths = [href, basename(href)].map((path) => join(dirname(source.name), path));
      const included =
        source.name === this.file ? paths.map((path) => project.open(path, kind)).find(Boolean) : undefined;
      if (included && included.name !== this.file) return this.elementsOf(included, readXml(included), kind);
      const message = `the included file ${href} was not read`;
      project.strays.push({ subject: href, systems: ['jms'], place: source.place(element.start), message });
      return [];
    });
  }

  readQueue(one: Element): void {
    const { source, element } = one;
    const [name, parent] = [localName(element), parentOf(element)];
    const within = parent ? localName(parent) : '';
    const grandparent = parent && parentOf(parent);
    if (name === 'multicast' && parent) this.#declareTopic(setting({ source, element: parent }, 'name'), one);
    if (name === 'jms-queue' || name === 'jms-topic')
      this.#declareEntries(one, name === 'jms-queue' ? 'queue' : 'topic');
    if (name === 'jms-queue' || (name === 'queue' && within === 'jms'))
      this.#addQueue(one, setting(one, 'name'), 'address');
    else if (name !== 'queue') return;
    else if ((within === 'anycast' || within === 'multicast') && grandparent) {
      this.#addQueue(
        one,
        setting({ source, element: grandparent }, 'name'),
        within === 'anycast' ? 'address' : 'topic',
      );
    } else if (setting(one, 'address')) {
      this.#addQueue(
        one,
        setting(one, 'address'),
        /anycast/i.test(nameOf(setting(one, 'routing-type'))) ? 'address' : 'topic',
      );
    }
  }

  readForwarder(one: Element): void {
    const { source, element } = one;
    const name = localName(element);
    if (name === 'divert') this.#addDivert(one);
    else if (name === 'bridge' && setting(one, 'queue-name'))
      this.#add(one, setting(one, 'queue-name'), 'queue', { name: `${nameOf(setting(one, 'name'))} (bridge)` });
    else if (name === 'jms-bridge') {
      const from = setting({ source, element: elements(element, 'source')[0] ?? element }, 'destination');
      this.#add(one, from, undefined, { name: `${nameOf(setting(one, 'name'))} (bridge)` });
    }
  }

  #declareTopic(name: Written | undefined, { source, element }: Element): void {
    if (!name) throw source.error(element, 'this address has no name');
    this.#routes(nameOf(name), 'topic');
    const target = jmsTarget({ text: name.text, kind: 'topic', place: placeOf(name.origin), module: this.file });
    this.listeners.project.declarations.push(target);
  }

  /** The JNDI names of one destination. */
  #declareEntries(one: Element, kind: JmsKind): void {
    const { source, element } = one;
    const name = nameOf(setting(one, 'name'));
    const entries = [
      ...nameOf(setting(one, 'entries')).split(/\s+/),
      ...elements(element, 'entry').map(({ attributes }) => attributes.name ?? ''),
    ].filter(Boolean);
    const targetOf = (text: string, aliases: string[] = []) =>
      jmsTarget({ text: [text], kind, place: source.place(element.start), module: '', aliases });
    const own = targetOf(name, entries);
    const { declarations, synonyms } = this.listeners.project;
    if (kind === 'topic') this.#routes(name, 'topic');
    declarations.push(own);
    // To WildFly, `java:/a`, `/a` and `a` are one name.
    const spellings = entries.flatMap((entry) => {
      const bare = entry.replace(/^(java:\/|\/)/, '');
      return bare.startsWith('java:') ? [entry] : [`java:/${bare}`, `/${bare}`, bare];
    });
    for (const entry of spellings) synonyms.push([own, targetOf(entry)]);
  }

  #routes(address: string, kind: 'address' | 'topic'): void {
    this.#routing.set(address, (this.#routing.get(address) ?? new Set()).add(kind));
  }

  #addQueue(one: Element, address: Written | undefined, kind: 'address' | 'topic'): void {
    this.#routes(nameOf(address), kind);
    if (nameOf(setting(one, 'enabled')) !== 'false')
      this.#add(one, address, kind, { name: nameOf(setting(one, 'name')) });
  }

  #addDivert(one: Element): void {
    const address = setting(one, 'address');
    const [name, isExclusive] = [
      `${nameOf(setting(one, 'name'))} (divert)`,
      nameOf(setting(one, 'exclusive')) === 'true',
    ];
    const place = one.source.place(one.element.start);
    const notes = isExclusive
      ? []
      : [{ message: `${name} only takes copies, so it counts for neither verdict`, place }];
    const own = nameOf(address);
    if (!this.#routing.has(own)) {
      this.#routes(own, 'address');
      this.#add(one, address, 'address', { name: `${own} (created on first use)`, selector: undefined });
    }
    for (const kind of this.#routing.get(own) ?? [])
      this.#add(one, address, kind, { name, stage: isExclusive ? 'before' : 'beside', notes });
  }

  #add(
    one: Element,
    address: Written | undefined,
    kind: JmsKind | 'address',
    about: Pick<Consumer, 'name' | 'stage' | 'notes'> & { selector?: undefined },
  ): void {
    const { source, element } = one;
    if (!address) throw source.error(element, `this <${localName(element)}> has no address`);
    const selector = setting(one, 'filter', 'selector');
    const target = ({ fill }: Case): Target => {
      const place = placeOf(address.origin);
      const own = jmsTarget({
        text: fill(address),
        kind: kind === 'address' ? undefined : kind,
        place,
        module: this.file,
      });
      // Unlike a JMS name, an address belongs to its broker.
      const shapes = own.shapes.map(([, core = []]) => [[this.file], core]);
      return kind === 'address' ? { ...own, kind, key: `${own.key}\0${this.file}`, shapes } : own;
    };
    const place = selector ? placeOf(selector.origin) : source.place(element.start);
    this.listeners.add({ source, place, selector, target, aliases: [about.name.replace(/ \(\w+\)$/, '')], ...about });
  }
}
