// Puts each message-driven bean together from its annotation, its ejb-jar.xml and its server's file, in that order.
import { basename, resolve } from 'node:path';
import type { Source } from '../../input/source.js';
import type { Problem } from '../../problem.js';
import type { Doubt } from '../../project/model.js';
import { firstHoleIn, literalOf, showText } from '../../project/text.js';
import { placeOf } from '../../project/value.js';
import { shorten } from '../../shared/shorten.js';
import type { BeanPart, Descriptor } from './descriptors.js';
import { type Case, isSo, type Listeners, type Written } from './listeners.js';
import { moduleOf } from './modules.js';
import { type JmsKind, jmsTarget } from './names.js';
import { isTrueText } from './settings.js';

interface Bean {
  readonly parts: BeanPart[];
  readonly descriptor?: Descriptor;
  readonly folder: string;
  /** Each descriptor is a module, wherever it lies. The annotated beans beside it belong to it. */
  readonly module: string;
  readonly hasAnnotation: boolean;
  readonly doubt?: Doubt;
}

const folderOf = (source: Source) => resolve(moduleOf(source));

export function readBeans(
  listeners: Listeners,
  descriptors: readonly Descriptor[],
  annotated: readonly BeanPart[],
): void {
  const standard = descriptors.filter(({ isOfServer }) => !isOfServer);
  const folders = new Map([...descriptors, ...annotated].map(({ source }) => [source, folderOf(source)]));
  const folder = ({ source }: { source: Source }) => folders.get(source) as string;
  const moduleFor = (part: BeanPart) =>
    standard.find((one) => folder(one) === folder(part))?.source.name ?? folder(part);
  const superseded = new Set<BeanPart>();

  const beans = standard.flatMap((descriptor) =>
    descriptor.beans.map((part): Bean => {
      const isSame = (one: BeanPart) => (part.className ? one.className === part.className : one.name === part.name);
      const candidates = annotated.filter(isSame);
      const annotation =
        candidates.find((one) => folder(one) === folder(part)) ?? (candidates.length === 1 ? candidates[0] : undefined);
      // Under another name the class is deployed twice, if its annotation is enough for that.
      if (
        annotation &&
        (annotation.name === part.name || !destinationIn(annotation.properties) || descriptor.isComplete)
      )
        superseded.add(annotation);
      const parts = annotation && !descriptor.isComplete ? [annotation, part] : [part];
      return {
        parts,
        descriptor,
        folder: folder(part),
        module: descriptor.source.name,
        hasAnnotation: annotation !== undefined,
      };
    }),
  );
  for (const part of annotated.filter((one) => !superseded.has(one))) {
    const complete = standard.find((one) => one.isComplete && folder(one) === folder(part));
    if (complete)
      part.source.note(part, `${part.name} is not deployed, as ${complete.source.name} is metadata-complete`);
    else beans.push({ parts: [part], folder: folder(part), module: moduleFor(part), hasAnnotation: true });
  }

  for (const part of descriptors.filter(({ isOfServer }) => isOfServer).flatMap((one) => one.beans)) {
    const namesakes = beans.filter(({ parts }) => part.name === '*' || parts.some(({ name }) => name === part.name));
    const near = namesakes.filter((bean) => bean.folder === folder(part));
    const tuned = near.length > 0 ? near : namesakes.length === 1 ? namesakes : [];
    for (const bean of tuned) bean.parts.push(part);
    if (tuned.length > 0 || !part.isSurelyDriven) continue;
    const message = `${part.name} is only adjusted here, and its definition was not read`;
    const doubt = part.className
      ? undefined
      : ({ kind: 'unread', message, place: part.source.place(part.start) } as const);
    beans.push({ parts: [part], folder: folder(part), module: moduleFor(part), hasAnnotation: false, doubt });
  }

  const links = new Links(descriptors, beans, folder);
  for (const bean of beans)
    listeners.project.attempt((bean.parts[0] as BeanPart).source.name, () => addBean(listeners, bean, links));
}

const DESTINATION_KEYS = [
  '<server>',
  'destinationlookup',
  'destinationjndiname',
  'destination',
  'destinationname',
  '<link>',
  '<mapped>',
];

function destinationIn(properties: BeanPart['properties']): string | undefined {
  return DESTINATION_KEYS.find((key) => properties.get(key)?.text.length);
}

/** A link is the name of a <message-destination>, which may come after the name of its module's jar. */
class Links {
  readonly #jars = new Map<string, Set<string>>();

  constructor(
    private readonly descriptors: readonly Descriptor[],
    beans: readonly Bean[],
    private readonly folder: (descriptor: Descriptor) => string,
  ) {
    for (const link of beans.flatMap(({ parts }) =>
      parts.flatMap(({ properties }) => properties.get('<link>') ?? []),
    )) {
      const [name = '', jar] = showText(link.text).split('#').toReversed();
      if (jar) this.#jars.set(name, (this.#jars.get(name) ?? new Set()).add(basename(jar)));
    }
  }

  resolve(link: Written, bean: Bean): { written: Written; aliases: string[] } {
    const whole = literalOf(link.text);
    if (whole === undefined || /[$#]\{/.test(whole)) return { written: link, aliases: [] };
    const [name = '', jar] = whole.split('#').toReversed();
    const all = this.descriptors.filter(({ destinations }) => destinations.has(name));
    const isMeant = (one: Descriptor) =>
      jar
        ? basename(this.folder(one)) === basename(jar, '.jar')
        : one === bean.descriptor || (one.isOfServer && this.folder(one) === bean.folder);
    const meant = all.some(isMeant) ? all.filter(isMeant) : all;
    const lookups = (
      meant.some(({ isOfServer }) => isOfServer) ? meant.filter(({ isOfServer }) => isOfServer) : meant
    ).flatMap(({ destinations }) => destinations.get(name) ?? []);
    const count = new Set(lookups.map(({ text }) => showText(text))).size;
    const [lookup] = lookups;
    const isClear = count < 2 && ((this.#jars.get(name)?.size ?? 0) < 2 || all.some(isMeant));
    if (lookup && isClear) return { written: lookup, aliases: [name] };
    const isShared = isClear && (this.#jars.get(name)?.size ?? 0) < 2;
    return {
      written: { ...link, text: [isShared ? name : whole] },
      aliases: [name, ...lookups.map(({ text }) => showText(text))],
    };
  }
}

function addBean(listeners: Listeners, bean: Bean, links: Links): void {
  const { parts, descriptor, hasAnnotation, doubt } = bean;
  const own = parts.find(({ source }) => source === descriptor?.source) ?? (parts[0] as BeanPart);
  const { name, source } = own;
  const properties = new Map(parts.flatMap((part) => [...part.properties]));
  const given = (key: string | undefined) =>
    properties.get(key ?? '')?.text.length ? properties.get(key ?? '') : undefined;
  const selector = given('messageselector');
  const place = selector ? placeOf(selector.origin) : source.place(own.start);

  const listenerType = parts.findLast((part) => part.listenerType)?.listenerType;
  const isJmsListener = !listenerType || /^((javax|jakarta)\.jms\.|MessageListener$)/.test(listenerType);
  if (!selector && !isJmsListener) {
    source.note(own, `${name} is not checked: it is a ${listenerType}, not a JMS listener`);
    return;
  }
  const notes: Problem[] = [];
  if (!selector && !hasAnnotation && !descriptor?.isComplete && !doubt) {
    const message = `${name} is taken to have no selector, though an annotation on its class may give it one`;
    notes.push({ message, place, help: 'check its .java file too, or set metadata-complete="true"' });
  }

  const key = destinationIn(properties);
  const { written, aliases } =
    key === '<link>' ? links.resolve(given(key) as Written, bean) : { written: given(key), aliases: [] };
  const type = given('destinationtype') ?? given('<type>');
  const kindIn = ({ fill }: Case): JmsKind => {
    const text = type && literalOf(fill(type) ?? []);
    const kind = /(?:^|\.)(queue|topic)$/.exec(text?.toLowerCase() ?? '')?.[1] as JmsKind;
    if (type && text && !kind) {
      const help = 'write jakarta.jms.Queue or jakarta.jms.Topic, or the same with javax';
      throw type.origin.source.error(type.origin, `\`${shorten(text)}\` is no destination type`, help);
    }
    return kind ?? (/^durable$/i.test(showText(fill(given('subscriptiondurability')) ?? [])) ? 'topic' : undefined);
  };
  const latest = parts.map((part) => destinationIn(part.properties)).findLast(Boolean);
  const rival = latest?.startsWith('destination') && latest !== key ? given(latest) : undefined;
  const clash: Doubt | undefined =
    rival && showText(rival.text) !== showText(written?.text ?? [])
      ? {
          kind: 'unread',
          place: placeOf(rival.origin),
          message: `${name} has two destinations, in different properties`,
          help: 'use one property in both places',
        }
      : undefined;
  const active = given('<active>');
  const module = written ? bean.module : source.name;
  listeners.add({
    name,
    aliases: parts.flatMap(({ className }) => className ?? []),
    source,
    place,
    selector,
    isJmsListener,
    notes,
    doubt: doubt ?? clash,
    exists: (inCase) => !active || isTrueText(inCase.fill(active)) || isSo(inCase, `${name} is started`),
    target: (inCase) => jmsTarget({ text: inCase.fill(written), kind: kindIn(inCase), place, module, aliases }),
    unresolved: ({ fill }) => firstHoleIn(fill(type) ?? []),
  });
}
