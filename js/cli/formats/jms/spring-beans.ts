// The beans of Spring's XML files: their parents, their properties, and the destinations that they stand for.

import { attributeOf, contentOf, type Element, elements, localName } from '../../input/xml.js';
import type { Project } from '../../project/project.js';
import { showText } from '../../project/text.js';
import { placeOf } from '../../project/value.js';
import { addUnder } from '../../shared/lists.js';
import { type Written, writtenIn } from './listeners.js';
import { moduleOf } from './modules.js';
import type { JmsKind } from './names.js';

export const attribute = ({ source, element }: Element, name: string) =>
  writtenIn(source, attributeOf(source, element, name));

export class Beans {
  readonly #byId = new Map<string, Element[]>();

  constructor(
    private readonly project: Project,
    all: readonly Element[],
  ) {
    for (const one of all) {
      const { attributes } = one.element;
      const id = attributes.id ?? (localName(one.element) === 'bean' ? attributes.name : undefined);
      if (id) addUnder(this.#byId, id, one);
    }
  }

  /** The one in the same file, or else the only one. */
  bean(id: Written | undefined, from: Element): Element | undefined {
    const all = this.#byId.get(showText(id?.text ?? [])) ?? [];
    const near = all.filter(({ source }) => source === from.source);
    const [only, other] = near.length > 0 ? near : all;
    return other ? undefined : only;
  }

  inherited<T>(bean: Element, get: (bean: Element) => T | undefined, depth = 0): T | undefined {
    const parent = depth < 32 ? this.bean(attribute(bean, 'parent'), bean) : undefined;
    return get(bean) ?? (parent && this.inherited(parent, get, depth + 1));
  }

  propertyElement({ source, element }: Element, name: string): Element | undefined {
    const found = elements(element, 'property').find(({ attributes }) => attributes.name === name);
    return found && { source, element: found };
  }

  /** Given by another bean, it is not known. */
  property(bean: Element, name: string): Written | undefined {
    const property = this.propertyElement(bean, name);
    const dashed = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    if (property) return valueIn(property) ?? this.unknown(property, name);
    const isReference = attribute(bean, `p:${name}-ref`) ?? attribute(bean, `p:${dashed}-ref`);
    return isReference ? this.unknown(bean, name) : (attribute(bean, `p:${name}`) ?? attribute(bean, `p:${dashed}`));
  }

  reference(bean: Element, name: string): Written | undefined {
    const property = this.propertyElement(bean, name);
    const [inner] = property ? elements(property.element, 'ref') : [];
    const own = inner
      ? ['bean', 'local'].map((key) => attribute({ ...bean, element: inner }, key)).find(Boolean)
      : property && attribute(property, 'ref');
    return own ?? attribute(bean, `p:${name}-ref`);
  }

  destination(id: Written, from: Element): { destination: Written; kind: JmsKind } {
    const bean = this.bean(id, from);
    return bean
      ? this.describe(bean, showText(id.text))
      : { destination: this.unknown(from, showText(id.text)), kind: undefined };
  }

  describe(bean: Element, id: string): { destination: Written; kind: JmsKind } {
    const { source, element } = bean;
    const [argument] = elements(element, 'constructor-arg');
    const type = `${element.attributes.class ?? ''}${element.attributes['expected-type'] ?? ''}` || localName(element);
    const kind = /(queue|topic)$/i.exec(type)?.[1]?.toLowerCase() as JmsKind;
    const names = [
      ...['jndi-name', 'physicalName', 'c:name', 'c:_0'].map((name) => attribute(bean, name)),
      ...['jndiName', 'physicalName', 'baseQueueName', 'baseTopicName'].map((name) => this.property(bean, name)),
      kind && argument && valueIn({ source, element: argument }),
    ];
    return { destination: names.find(Boolean) ?? this.unknown(bean, id), kind };
  }

  unknown({ source, element }: Element, name: string): Written {
    const origin = { source, start: element.start, end: element.end };
    const hole = { id: `bean ${name}`, scope: moduleOf(source), label: name, place: placeOf(origin), param: name };
    return { text: [this.project.param(name) ?? hole], origin };
  }
}

function valueIn(one: Element): Written | undefined {
  const [inner] = elements(one.element, 'value');
  if (elements(one.element, 'null').length > 0)
    return { text: [], origin: { source: one.source, start: one.element.start, end: one.element.end } };
  return attribute(one, 'value') ?? (inner && writtenIn(one.source, contentOf(one.source, inner)));
}
