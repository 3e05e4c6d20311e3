// The JMS listeners in Spring's XML: <jms:listener>, container beans, and Spring Integration's adapters.
import { basename, dirname, join } from 'node:path';
import {
  childElements,
  descendants,
  type Element,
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
import { DEFAULT_FACTORY, type Factories } from './factories.js';
import { type Case, isSo, type Listeners, type Written } from './listeners.js';
import { moduleOf } from './modules.js';
import { type JmsKind, jmsTarget } from './names.js';
import { type Layer, layerOf, propertiesIn } from './properties.js';
import { isTrueText } from './settings.js';
import { attribute, Beans } from './spring-beans.js';

interface Definition {
  readonly name: string;
  readonly selector: Written | undefined;
  readonly destination: Written | undefined;
  readonly starts: Written | undefined;
  kind(inCase: Case): JmsKind;
}

const ADAPTERS = ['message-driven-channel-adapter', 'inbound-channel-adapter', 'inbound-gateway'];
const CHANNELS = ['channel', 'publish-subscribe-channel'];

const importedName = (element: XmlElement) =>
  localName(element) === 'import' ? basename(element.attributes.resource?.replace(/.*:/, '') ?? '') : undefined;

export function readSpring(listeners: Listeners, given: readonly Parsed<XmlElement>[], factories: Factories): void {
  const { project } = listeners;
  const files = [...given];
  for (const { source } of files) project.record(source, 'Spring XML');
  for (const file of files) project.attempt(file.source.name, () => files.push(...importsOf(listeners, file, files)));
  const all = files.flatMap(({ source, root }) => Array.from(descendants(root), (element) => ({ source, element })));
  const context = new Context(
    listeners,
    new Beans(project, all),
    all.filter(({ element }) => importedName(element)),
    factories,
  );
  listeners.modules.inline.push(...all.flatMap(inlineProperties));
  for (const one of all) project.attempt(one.source.name, () => context.read(one));
}

/** Those that a placeholder configurer, or a <util:properties> for one, has in the XML itself. */
function inlineProperties({ source, element }: Element): Layer[] {
  if (
    !/Placeholder\w*Configurer$|PropertiesFactoryBean$/.test(element.attributes.class ?? '') &&
    localName(element) !== 'properties'
  )
    return [];
  const entries = [...descendants(element)].flatMap((one): [string, string][] => {
    if (localName(one) === 'prop') return [[one.attributes.key ?? '', one.text.trim()]];
    const isText =
      one.attributes.name === 'properties' && !childElements(one).some((child) => localName(child) !== 'value');
    return isText ? propertiesIn(one.attributes.value ?? one.text) : [];
  });
  return [layerOf(source, entries)];
}

function importsOf(
  { project }: Listeners,
  { source, root }: Parsed<XmlElement>,
  files: readonly Parsed<XmlElement>[],
): Parsed<XmlElement>[] {
  return [...descendants(root)].flatMap((element) => {
    const resource = localName(element) === 'import' ? element.attributes.resource : undefined;
    if (!resource || files.some((file) => basename(file.source.name) === importedName(element))) return [];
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
  constructor(
    private readonly listeners: Listeners,
    private readonly beans: Beans,
    private readonly imports: readonly Element[],
    private readonly factories: Factories,
  ) {}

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
    const isJms =
      ['listener', ...ADAPTERS, ...CHANNELS].includes(name) &&
      /jms$/.test(namespaceOf(element) ?? element.name.split(':')[0] ?? '');
    const className =
      name === 'bean' && attributes.abstract !== 'true'
        ? this.beans.inherited(one, (bean) => bean.element.attributes.class)
        : undefined;

    const has = (...keys: string[]) =>
      keys.some((key) =>
        this.beans.inherited(one, (bean) => this.beans.property(bean, key) ?? this.beans.reference(bean, key)),
      );
    const isContainer =
      /jms\..*MessageListenerContainer$/.test(className ?? '') ||
      (className && has('messageListener') && has('destination', 'destinationName'));
    this.#readFactory(one, className);

    if (isJms && name === 'listener') this.#add(one, this.#listener(one));
    else if (isJms && !attributes.container) this.#add(one, this.#adapter(one));
    else if (isContainer) this.#add(one, this.#container(one));
    else if (
      /MessageListenerContainer$|JmsMessageEndpointManager$/.test(className ?? '') &&
      !/amqp|kafka|redis/.test(className ?? '')
    ) {
      stray(`${className} may consume from JMS, and is not read`);
    }
  }

  #readFactory(one: Element, className: string | undefined): void {
    const { attributes } = one.element;
    const add = (id: string, isTopic: Written | undefined, starts: Written | undefined) => {
      const text = showText(isTopic?.text ?? []);
      const kind = /[$#]\{/.test(text) ? undefined : /^true$|topic/i.test(text) ? 'topic' : 'queue';
      this.factories.add(moduleOf(one.source), id, {
        kind,
        mayNotStart: starts !== undefined && !isTrueText(starts.text),
      });
    };
    if (attributes['factory-id'])
      add(attributes['factory-id'], attribute(one, 'destination-type'), attribute(one, 'auto-startup'));
    if (attributes.id && /JmsListenerContainerFactory$/.test(className ?? '')) {
      add(attributes.id, this.beans.property(one, 'pubSubDomain'), this.beans.property(one, 'autoStartup'));
    }
    const renamed = localName(one.element) === 'annotation-driven' ? attributes['container-factory'] : undefined;
    if (renamed && renamed !== DEFAULT_FACTORY)
      this.factories.add(moduleOf(one.source), DEFAULT_FACTORY, { kind: undefined, mayNotStart: false });
  }

  /** Under the profiles around it, and those around some import of its file. */
  #isLoaded({ source, element }: Element, inCase: Case, seen: readonly Element[] = []): boolean {
    for (let outer = parentOf(element); outer; outer = parentOf(outer)) {
      const profile = localName(outer) === 'beans' ? outer.attributes.profile?.trim() : undefined;
      const any = profile && (/[&|(]/.test(profile) ? [profile] : profile.split(/[\s,;]+/));
      if (any && !inCase.settings.isActive(any, inCase.scenario)) return false;
    }
    const imports = this.imports.filter(
      (one) => importedName(one.element) === basename(source.name) && !seen.includes(one),
    );
    return imports.length === 0 || imports.some((one) => this.#isLoaded(one, inCase, [...seen, ...imports]));
  }

  #add(one: Element, { name, selector, destination, starts, kind }: Definition): void {
    const { source, element } = one;
    if (!destination) throw source.error(element, `the listener ${name} has no destination`);
    const place = selector ? placeOf(selector.origin) : source.place(element.start);
    const isStarted = (inCase: Case) =>
      !starts ||
      isTrueText(inCase.fill(starts)) ||
      isSo(inCase, `${name} is started`, `${source.name} ${element.start}`);
    this.listeners.add({
      name,
      source,
      place,
      selector,
      isJmsListener: true,
      target: (inCase) =>
        jmsTarget({ text: inCase.fill(destination), kind: kind(inCase), place, module: moduleOf(source) }),
      exists: (inCase) => this.#isLoaded(one, inCase) && isStarted(inCase),
    });
  }

  #listener(one: Element): Definition {
    const container = { ...one, element: parentOf(one.element) ?? one.element };
    const { id, ref, method } = one.element.attributes;
    const destination = attribute(one, 'destination');
    const byBean =
      destination &&
      attribute(container, 'destination-resolver') &&
      this.beans.bean(destination, one) &&
      this.beans.destination(destination, one);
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
    const type = localName(one.element);
    const spellings = (name: string) => [
      name,
      `request-${name}`,
      ...['queue', 'topic'].map((kind) => name.replace('destination', kind)),
    ];
    const either = (name: string) =>
      spellings(name)
        .map((key) => attribute(one, key))
        .find(Boolean);
    const reference = either('destination');
    const byBean = reference && this.beans.destination(reference, one);
    return {
      name: one.element.attributes.id ?? one.element.attributes.channel ?? type,
      selector: attribute(one, 'selector'),
      destination: byBean?.destination ?? either('destination-name') ?? this.beans.unknown(one, 'its template'),
      starts: attribute(one, 'auto-startup'),
      kind: ({ fill }) =>
        byBean
          ? byBean.kind
          : type === 'publish-subscribe-channel' || isTrueText(fill(either('pub-sub-domain')))
            ? 'topic'
            : 'queue',
    };
  }

  #container(one: Element): Definition {
    const value = (name: string) => this.beans.inherited(one, (bean) => this.beans.property(bean, name));
    const property = this.beans.inherited(one, (bean) => this.beans.propertyElement(bean, 'destination'));
    const inner = property && childElements(property.element).find((child) => localName(child) !== 'ref');
    const nested = inner && { source: property.source, element: inner };
    const reference = this.beans.inherited(one, (bean) => this.beans.reference(bean, 'destination'));
    const byBean = nested
      ? this.beans.describe(nested, 'destination')
      : reference && this.beans.destination(reference, one);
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
}
