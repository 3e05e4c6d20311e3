// What an ejb-jar.xml says of its beans, from EJB 2.0 to Jakarta Enterprise Beans 4, and what a server's own file adds.
import { basename } from 'node:path';
import type { Source } from '../../input/source.js';
import {
  type Content,
  contentOf,
  descendants,
  elements,
  localName,
  namespaceOf,
  type XmlElement,
} from '../../input/xml.js';
import { shorten } from '../../shared/shorten.js';
import { type Written, writtenIn } from './listeners.js';

/** One source's word on a bean. Later ones override its properties one by one. */
export interface BeanPart {
  readonly name: string;
  readonly className: string | undefined;
  readonly source: Source;
  readonly start: number;
  readonly listenerType: string | undefined;
  /** By name in lower case, as resource adapters take either case. The elements that are no properties are in <>. */
  readonly properties: ReadonlyMap<string, Written>;
  /** A server's file lists all kinds of bean alike. */
  readonly isSurelyDriven: boolean;
}

export interface Descriptor {
  readonly source: Source;
  readonly isOfServer: boolean;
  /** Whether annotations are to be ignored. */
  readonly isComplete: boolean;
  readonly beans: readonly BeanPart[];
  /** By the name that links use, the name to look up, if it has one. */
  readonly destinations: ReadonlyMap<string, Written | undefined>;
}

const ELEMENTS: Record<string, [what: string, ...paths: string[]]> = {
  messageselector: ['selector', 'message-selector'],
  '<active>': ['setting for delivery', 'active'],
  '<link>': ['destination', 'message-destination-link'],
  '<mapped>': ['destination', 'mapped-name'],
  '<server>': ['destination', 'destination-jndi-name', 'message-driven-descriptor/destination-jndi-name', 'jndi-name'],
  '<type>': ['destination type', 'message-destination-type', 'message-driven-destination/destination-type'],
  subscriptiondurability: ['durability', 'message-driven-destination/subscription-durability'],
};

export function readDescriptor(source: Source, root: XmlElement): Descriptor {
  const namespace = namespaceOf(root) ?? '';
  const isOfServer =
    localName(root) !== 'ejb-jar' || /jboss/.test(namespace) || /jboss-ejb3/i.test(basename(source.name));
  const listed = [
    ...elements(root, 'enterprise-beans', 'message-driven'),
    ...elements(root, 'enterprise-beans', 'ejb'),
    ...elements(root, 'weblogic-enterprise-bean'),
  ];
  const beans = listed.map((element) => readBean(source, element));
  const byName = new Map<string, BeanPart>();
  for (const bean of beans) {
    const earlier = byName.get(bean.name);
    const line = earlier && source.place(earlier.start).line;
    if (line) throw source.error(bean, `two beans are named \`${shorten(bean.name)}\`; the other is on line ${line}`);
    byName.set(bean.name, bean);
  }

  const deliveries = elements(root, 'assembly-descriptor', 'delivery').map((element) => readBean(source, element));

  const destinations = new Map<string, Written | undefined>();
  for (const element of descendants(root)) {
    if (!/^message-destination(-descriptor)?$/.test(localName(element))) continue;
    const first = (...names: string[]) =>
      names.flatMap((name) => elements(element, name)).map((one) => contentOf(source, one))[0];
    const name = first('message-destination-name')?.text;
    if (name)
      destinations.set(
        name,
        writtenIn(source, first('lookup-name', 'jndi-name', 'destination-jndi-name', 'mapped-name')),
      );
  }
  const isBeforeAnnotations = root.attributes.version?.startsWith('2.') || /DTD Enterprise JavaBeans/.test(source.text);
  const isComplete = isBeforeAnnotations || /^(true|1)$/.test(root.attributes['metadata-complete']?.trim() ?? '');
  return { source, isOfServer, isComplete, beans: [...beans, ...deliveries], destinations };
}

function readBean(source: Source, element: XmlElement): BeanPart {
  const under = (parent: XmlElement, path: string) =>
    elements(parent, ...path.split('/')).map((child) => contentOf(source, child));
  const name = under(element, 'ejb-name')[0]?.text;
  if (!name) throw source.error(element, `this <${localName(element)}> bean has no <ejb-name>`);

  const contents = new Map<string, Content>();
  const set = (key: string, what: string, content: Content) => {
    const earlier = contents.get(key);
    if (earlier?.text && content.text && earlier.text !== content.text) {
      throw source.error(content, `${shorten(name)} has two different ${what}s`, 'keep one');
    }
    if (!earlier?.text) contents.set(key, content);
  };
  for (const [key, [what, ...paths]] of Object.entries(ELEMENTS)) {
    for (const content of paths.flatMap((path) => under(element, path))) set(key, what, content);
  }
  for (const entry of descendants(element)) {
    if (localName(entry) !== 'activation-config-property') continue;
    const key = under(entry, 'activation-config-property-name')[0]?.text.toLowerCase() ?? '';
    const what =
      key === 'messageselector' ? 'selector' : key === 'destinationtype' ? 'destination type' : 'destination';
    if (!/^(messageselector|destination|subscriptiondurability)/.test(key)) continue;
    for (const content of under(entry, 'activation-config-property-value')) set(key, what, content);
  }
  return {
    name,
    className: under(element, 'ejb-class')[0]?.text,
    source,
    start: element.start,
    listenerType: under(element, 'messaging-type')[0]?.text,
    properties: new Map(Array.from(contents, ([key, content]) => [key, writtenIn(source, content) as Written])),
    isSurelyDriven:
      localName(element) === 'message-driven' || elements(element, 'message-driven-descriptor').length > 0,
  };
}
