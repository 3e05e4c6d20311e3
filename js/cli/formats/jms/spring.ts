// The JMS listeners in Spring's XML: <jms:listener>, container beans, and Spring Integration's adapters.
import { basename, dirname, join } from 'node:path';
import type { Source } from '../../input/source.js';
import {
  attributeOf,
  childElements,
  contentOf,
  descendants,
  elements,
  localName,
  namespaceOf,
  parentOf,
  readXml,
  type XmlElement,
} from '../../input/xml.js';
import { showText } from '../../project/text.js';
import { placeOf } from '../../project/value.js';
import { CAMEL_URI, subjectOf } from '../signs.js';
import type { Parsed } from '../sorted.js';
import type { Factories } from './java.js';
import { type Case, type Listeners, type Written, writtenIn } from './listeners.js';
import { type JmsKind, jmsTarget } from './names.js';
import { isTrueText, moduleOf } from './settings.js';

interface Element {
  readonly source: Source;
  readonly element: XmlElement;
}

interface Definition {
  readonly name: string;
  readonly selector: Written | undefined;
  readonly destination: Written | undefined;
  readonly starts: Written | undefined;
  kind(inCase: Case): JmsKind;
}

const attribute = ({ source, element }: Element, name: string) => writtenIn(source, attributeOf(source, element, name));
const ADAPTERS = ['message-driven-channel-adapter', 'inbound-channel-adapter', 'inbound-gateway'];

export function readSpring(listeners: Listeners, given: readonly Parsed<XmlElement>[], factories: Factories): void {
  const { project } = listeners;
  const files = [...given];
  for (const { source } of files) project.record(source, 'Spring XML');
  for (const file of files) project.attempt(file.source.name, () => files.push(...importsOf(listeners, file, files)));
  const all = files.flatMap(({ source, root }) => Array.from(descendants(root), (element) => ({ source, element })));
  const context = new Context(listeners, all, factories);
  for (const one of all) project.attempt(one.source.name, () => context.read(one));
}

function importsOf(
  { project }: Listeners,
  { source, root }: Parsed<XmlElement>,
  files: readonly Parsed<XmlElement>[],
): Parsed<XmlElement>[] {
  return [...descendants(root)].flatMap((element) => {
    const resource = localName(element) === 'import' ? element.attributes.resource : undefined;
    if (!resource || files.some((file) => basename(file.source.name) === basename(resource.replace(/.*:/, ''))))
      return [];
    const folders = [dirname(source.name), join(moduleOf(source), 'src', 'main', 'resources')];
    const found = folders
      .map((folder) => project.open(join(folder, resource.replace(/^classpath\*?:/, '')), 'Spring XML'))
      .find(Boolean);
    if (found) return [{ source: found, root: readXml(found) }];
    const message = `the import ${resource} was not found, and may have listeners`;
    project.strays.push({ subject: resource, systems: ['jms'], place: source.place(element.start), message });
    return [];
  });
}

class Context {
  readonly #beans = new Map<string, Element[]>();

  constructor(
    private readonly listeners: Listeners,
    all: readonly Element[],
    private readonly factories: Factories,
  ) {
    for (const one of all) {
      const id =
        one.element.attributes.id ?? (localName(one.element) === 'bean' ? one.element.attributes.name : undefined);
      if (id && !this.#beans.get(id)?.push(one)) this.#beans.set(id, [one]);
    }
  }

  read(one: Element): void {
    const { source, element } = one;
    const [name, { attributes }] = [localName(element), element];
    const stray = (message: string) =>
      this.listeners.project.strays.push({
        subject: attributes.id ?? subjectOf(source),
        systems: ['jms'],
        place: source.place(element.start),
        message,
      });
    if (name === 'from' && CAMEL_URI.test(attributes.uri ?? ''))
      stray('this Camel route consumes from JMS, and is not read');
    if (name === 'listener-container' && attributes['factory-id']) {
      this.factories.set(
        `${moduleOf(source)} ${attributes['factory-id']}`,
        /topic/i.test(attributes['destination-type'] ?? '') ? 'topic' : 'queue',
      );
    }
    const isJms =
      (name === 'listener' || ADAPTERS.includes(name)) &&
      /jms$/.test(namespaceOf(element) ?? element.name.split(':')[0] ?? '');
    const className =
      name === 'bean' && attributes.abstract !== 'true'
        ? this.#inherited(one, (bean) => bean.element.attributes.class)
        : undefined;

    if (isJms && name === 'listener') this.#add(one, this.#listener(one));
    else if (isJms && !attributes.container) this.#add(one, this.#adapter(one));
    else if (/jms\..*MessageListenerContainer$/.test(className ?? '')) this.#add(one, this.#container(one));
    else if (
      /MessageListenerContainer$|JmsMessageEndpointManager$/.test(className ?? '') &&
      !/amqp|kafka|redis/.test(className ?? '')
    ) {
      stray(`${className} may consume from JMS, and is not read`);
    }
  }

  #add({ source, element }: Element, { name, selector, destination, starts, kind }: Definition): void {
    if (!destination) throw source.error(element, `the listener ${name} has no destination`);
    const place = selector ? placeOf(selector.origin) : source.place(element.start);
    const profiles: string[][] = [];
    for (let outer = parentOf(element); outer; outer = parentOf(outer)) {
      const profile = localName(outer) === 'beans' ? outer.attributes.profile?.trim() : undefined;
      if (profile) profiles.push(/[&|(]/.test(profile) ? [profile] : profile.split(/[\s,;]+/));
    }
    const isStarted = ({ fill, scenario }: Case) => {
      if (!starts || isTrueText(fill(starts))) return true;
      return scenario.holds({
        variable: `${name} ${place.file} ${place.line}`,
        value: 'started',
        yes: `${name} is started`,
        no: `${name} is not started`,
      });
    };
    this.listeners.add({
      name,
      source,
      place,
      selector,
      isJmsListener: true,
      target: (inCase) =>
        jmsTarget({ text: inCase.fill(destination), kind: kind(inCase), place, module: moduleOf(source) }),
      exists: (inCase) => profiles.every((any) => inCase.settings.isActive(any, inCase.scenario)) && isStarted(inCase),
    });
  }

  #listener(one: Element): Definition {
    const container = { ...one, element: parentOf(one.element) ?? one.element };
    const { id, ref, method } = one.element.attributes;
    const destination = attribute(one, 'destination');
    const byBean =
      destination &&
      attribute(container, 'destination-resolver') &&
      this.#bean(destination, one) &&
      this.#destination(destination, one);
    return {
      name: id ?? ([ref, method].filter(Boolean).join('.') || 'listener'),
      selector: attribute(one, 'selector'),
      destination: byBean?.destination ?? destination,
      starts: attribute(container, 'auto-startup'),
      kind: ({ fill }) =>
        byBean?.kind ??
        (/topic/i.test(showText(fill(attribute(container, 'destination-type')) ?? [])) ? 'topic' : 'queue'),
    };
  }

  #adapter(one: Element): Definition {
    const either = (name: string) => attribute(one, name) ?? attribute(one, `request-${name}`);
    const reference = either('destination');
    const byBean = reference && this.#destination(reference, one);
    return {
      name: one.element.attributes.id ?? one.element.attributes.channel ?? localName(one.element),
      selector: attribute(one, 'selector'),
      destination: byBean?.destination ?? either('destination-name') ?? this.#unknown(one, 'its template'),
      starts: attribute(one, 'auto-startup'),
      kind: ({ fill }) => (byBean ? byBean.kind : isTrueText(fill(either('pub-sub-domain'))) ? 'topic' : 'queue'),
    };
  }

  #container(one: Element): Definition {
    const value = (name: string) => this.#inherited(one, (bean) => this.#property(bean, name));
    const property = this.#inherited(one, (bean) => this.#propertyElement(bean, 'destination'));
    const inner = property && childElements(property.element).find((child) => localName(child) !== 'ref');
    const nested = inner && { source: property.source, element: inner };
    const reference = this.#inherited(one, (bean) => this.#reference(bean, 'destination'));
    const byBean = nested ? this.#describe(nested, 'destination') : reference && this.#destination(reference, one);
    return {
      name: one.element.attributes.id ?? one.element.attributes.name ?? 'container',
      selector: value('messageSelector'),
      destination: byBean?.destination ?? value('destinationName'),
      starts: value('autoStartup'),
      kind: ({ fill }) => {
        const isTopic = ['pubSubDomain', 'subscriptionDurable', 'subscriptionShared'].some((name) =>
          isTrueText(fill(value(name))),
        );
        return byBean?.kind ?? (isTopic ? 'topic' : byBean ? undefined : 'queue');
      },
    };
  }

  /** The one in the same file, or else the only one. */
  #bean(id: Written | undefined, from: Element): Element | undefined {
    const all = this.#beans.get(showText(id?.text ?? [])) ?? [];
    const near = all.filter(({ source }) => source === from.source);
    const [only, other] = near.length > 0 ? near : all;
    return other ? undefined : only;
  }

  #inherited<T>(bean: Element, get: (bean: Element) => T | undefined, depth = 0): T | undefined {
    const parent = depth < 32 ? this.#bean(attribute(bean, 'parent'), bean) : undefined;
    return get(bean) ?? (parent && this.#inherited(parent, get, depth + 1));
  }

  #propertyElement({ source, element }: Element, name: string): Element | undefined {
    const found = elements(element, 'property').find(({ attributes }) => attributes.name === name);
    return found && { source, element: found };
  }

  /** Given by another bean, it is not known. */
  #property(bean: Element, name: string): Written | undefined {
    const property = this.#propertyElement(bean, name);
    const dashed = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    if (property) return valueIn(property) ?? this.#unknown(property, name);
    const isReference = attribute(bean, `p:${name}-ref`) ?? attribute(bean, `p:${dashed}-ref`);
    return isReference ? this.#unknown(bean, name) : (attribute(bean, `p:${name}`) ?? attribute(bean, `p:${dashed}`));
  }

  #reference(bean: Element, name: string): Written | undefined {
    const property = this.#propertyElement(bean, name);
    const [inner] = property ? elements(property.element, 'ref') : [];
    const own = inner
      ? ['bean', 'local'].map((key) => attribute({ ...bean, element: inner }, key)).find(Boolean)
      : property && attribute(property, 'ref');
    return own ?? attribute(bean, `p:${name}-ref`);
  }

  #destination(id: Written, from: Element): { destination: Written; kind: JmsKind } {
    const bean = this.#bean(id, from);
    return bean
      ? this.#describe(bean, showText(id.text))
      : { destination: this.#unknown(from, showText(id.text)), kind: undefined };
  }

  #describe(bean: Element, id: string): { destination: Written; kind: JmsKind } {
    const { source, element } = bean;
    const [argument] = elements(element, 'constructor-arg');
    const type = `${element.attributes.class ?? ''}${element.attributes['expected-type'] ?? ''}` || localName(element);
    const kind = /(queue|topic)$/i.exec(type)?.[1]?.toLowerCase() as JmsKind;
    const names = [
      ...['jndi-name', 'physicalName', 'c:name', 'c:_0'].map((name) => attribute(bean, name)),
      ...['jndiName', 'physicalName', 'baseQueueName', 'baseTopicName'].map((name) => this.#property(bean, name)),
      kind && argument && valueIn({ source, element: argument }),
    ];
    return { destination: names.find(Boolean) ?? this.#unknown(bean, id), kind };
  }

  #unknown({ source, element }: Element, name: string): Written {
    const origin = { source, start: element.start, end: element.end };
    const hole = { id: `bean ${name}`, scope: moduleOf(source), label: name, place: placeOf(origin), param: name };
    return { text: [this.listeners.project.param(name) ?? hole], origin };
  }
}

function valueIn(one: Element): Written | undefined {
  const [inner] = elements(one.element, 'value');
  if (elements(one.element, 'null').length > 0)
    return { text: [], origin: { source: one.source, start: one.element.start, end: one.element.end } };
  return attribute(one, 'value') ?? (inner && writtenIn(one.source, contentOf(one.source, inner)));
}
