// Spring's @JmsListener methods, and the classes that are @MessageDriven.
import type { Source } from '../../input/source.js';
import { childrenOf, fieldOf, type SyntaxNode, spelling, walk } from '../../input/syntax-node.js';
import { parserFor } from '../../input/tree-sitter.js';
import { oneLine } from '../../problem.js';
import type { Doubt } from '../../project/model.js';
import { showText } from '../../project/text.js';
import { known, unknown } from '../../project/value.js';
import { shorten } from '../../shared/shorten.js';
import { straysIn, subjectOf } from '../signs.js';
import type { BeanPart } from './descriptors.js';
import { Annotation } from './java-annotations.js';
import { Constants, type JavaFile, type JavaType, membersOf, typesIn } from './java-constants.js';
import type { Case, Listeners, Written } from './listeners.js';
import { type JmsKind, jmsTarget } from './names.js';
import { moduleOf } from './settings.js';

const WORTH_PARSING = /JmsListener|MessageDriven|setPubSubDomain/;
const OURS = /^(JmsListener|MessageDriven)$/;

/** By module and bean name, the container factories that say what they listen to. */
export type Factories = Map<string, JmsKind>;

/** Adds the listeners, and gives the beans, of which descriptors may say more. */
export async function readJava(
  listeners: Listeners,
  sources: readonly Source[],
  isNamed: (source: Source) => boolean,
  factories: Factories,
) {
  const { project } = listeners;
  const wanted = sources.filter(
    (source) => isNamed(source) || WORTH_PARSING.test(source.text) || straysIn(source).length > 0,
  );
  if (wanted.length === 0) return [];
  const constants = new Constants(project, await parserFor('Java'), sources);
  const reader = new Reader(listeners, constants, factories);
  const files = wanted.flatMap((source) => {
    project.record(source, 'Java');
    return project.attempt(source.name, () => constants.fileOf(source)) ?? [];
  });
  for (const file of files) project.attempt(file.source.name, () => reader.findFactories(file));
  for (const file of files) project.attempt(file.source.name, () => reader.read(file));
  return reader.beans;
}

const allTypes = (file: JavaFile, outer?: JavaType): JavaType[] =>
  typesIn(file, outer).flatMap((type) => [type, ...allTypes(file, type)]);
const methodsOf = (type: JavaType) => membersOf(type).filter((member) => member.type === 'method_declaration');

/** The file with its comments and annotations' names blanked out. */
function codeOf({ source, root }: JavaFile): Source {
  const pieces: string[] = [];
  let from = 0;
  for (const { children, start, end, type } of walk(root)) {
    if (children.length > 0 || start < from || type === '@') continue;
    pieces.push(source.text.slice(from, start).replace(/[^\n]/g, ' '), source.text.slice(start, end));
    from = end;
  }
  return source.rewritten(pieces.join('').replace(/ (QueueBinding)\b/g, '@$1'));
}

class Reader {
  readonly beans: BeanPart[] = [];
  readonly #seen = new Set<SyntaxNode>();

  constructor(
    private readonly listeners: Listeners,
    private readonly constants: Constants,
    private readonly factories: Factories,
  ) {}

  findFactories(file: JavaFile): void {
    const { source } = file;
    for (const type of allTypes(file)) {
      for (const method of methodsOf(type)) {
        if (!/ContainerFactory/.test(spelling(source, fieldOf(method, 'type')))) continue;
        const bean = Annotation.on(method, type, this.constants).find(({ name }) => name === 'Bean');
        const names = [
          ...(bean?.texts('value') ?? []),
          ...(bean?.texts('name') ?? []),
          spelling(source, fieldOf(method, 'name')),
        ];
        const call = [...walk(method)].find(
          (node) => node.type === 'method_invocation' && spelling(source, fieldOf(node, 'name')) === 'setPubSubDomain',
        );
        const flag = /^\(\s*(?:Boolean\.)?(true|false)\s*\)$/i.exec(spelling(source, fieldOf(call, 'arguments')))?.[1];
        if (flag)
          for (const name of names)
            this.factories.set(`${moduleOf(source)} ${name}`, flag.toLowerCase() === 'true' ? 'topic' : 'queue');
      }
    }
  }

  read(file: JavaFile): void {
    const { source, root } = file;
    const { strays } = this.listeners.project;
    for (const type of allTypes(file)) {
      const driven = Annotation.on(type.node, type, this.constants).find(({ name }) => name === 'MessageDriven');
      if (driven) this.#addBean(type, driven);
      for (const method of methodsOf(type)) this.#addListeners(type, method);
    }
    for (const node of walk(root)) {
      const name = /annotation$/.test(node.type) ? spelling(source, fieldOf(node, 'name')).replace(/.*\./s, '') : '';
      if (!OURS.test(name) || this.#seen.has(node)) continue;
      const message = `this @${name} is on an annotation or an inner class without a name, and is not followed`;
      strays.push({ subject: subjectOf(source), systems: ['jms'], place: source.place(node.start), message });
    }
    strays.push(...straysIn(codeOf(file)));
  }

  #addBean(type: JavaType, annotation: Annotation): void {
    const { source, packageName } = type.file;
    this.#seen.add(annotation.node);
    const properties = new Map<string, Written>();
    const mapped = annotation.get('mappedName');
    if (mapped) properties.set('<mapped>', mapped);
    for (const property of annotation.inner('activationConfig')) {
      const [name, value] = [property.get('propertyName'), property.get('propertyValue')];
      if (!name || !value) continue;
      // A property whose name is not known may be the selector.
      if (name.text.some((part) => typeof part !== 'string')) properties.set('messageselector', name);
      else if (!properties.has(showText(name.text).toLowerCase()))
        properties.set(showText(name.text).toLowerCase(), value);
    }
    const implemented = childrenOf(type.node, 'super_interfaces')
      .map((node) => spelling(source, node))
      .join();
    const stated = annotation.written('messageListenerInterface')?.replace(/\s*\.\s*class$/, '');
    const mayBeJms =
      !implemented || /\bMessageListener\b/.test(implemented) || childrenOf(type.node, 'superclass').length > 0;
    this.beans.push({
      name: annotation.texts('name')[0] || type.name,
      className: [packageName, type.name].filter(Boolean).join('.'),
      source,
      start: annotation.node.start,
      listenerType:
        stated ??
        (mayBeJms || properties.has('destinationtype') ? undefined : implemented.replace(/^implements\s+/, '')),
      properties,
      isSurelyDriven: true,
    });
  }

  #addListeners(type: JavaType, method: SyntaxNode): void {
    const { source } = type.file;
    const annotations = Annotation.on(method, type, this.constants);
    const all = annotations.flatMap((one) =>
      one.name === 'JmsListeners' ? one.inner('value') : one.name === 'JmsListener' ? [one] : [],
    );
    const own = spelling(source, fieldOf(method, 'name'));
    const module = moduleOf(source);
    const isInherited =
      type.node.type === 'interface_declaration' ||
      childrenOf(childrenOf(type.node, 'modifiers')[0], 'abstract').length > 0;
    for (const annotation of all) {
      this.#seen.add(annotation.node);
      const place = source.place(annotation.node.start);
      const destination = annotation.get('destination');
      if (!destination) throw source.error(annotation.node, `the @JmsListener of ${shorten(own)} has no destination`);
      const name = `${type.name}.${own}`;
      const doubt: Doubt = { kind: 'unread', place, message: `${name} listens once for each class that inherits it` };
      const kindIn = ({ settings, scenario }: Case): JmsKind => {
        const [factory] = annotation.texts('containerFactory');
        const stated = this.factories.get(`${module} ${factory || 'jmsListenerContainerFactory'}`);
        if (stated ?? annotation.texts('subscription')[0]) return stated ?? 'topic';
        return !factory && settings.get('spring.jms.pub-sub-domain', scenario) === 'true' ? 'topic' : undefined;
      };
      this.listeners.add({
        name,
        aliases: [own, type.name, ...annotation.texts('id')],
        source,
        place,
        selector: annotation.get('selector'),
        isJmsListener: true,
        doubt: isInherited ? doubt : undefined,
        target: (inCase) => jmsTarget({ text: inCase.fill(destination), kind: kindIn(inCase), place, module }),
        exists: (inCase) => Annotation.on(type.node, type, this.constants).every((one) => allows(one, inCase)),
      });
    }
  }
}

/** Whether an annotation on a class lets Spring make a bean of it. */
function allows(annotation: Annotation, { settings, scenario }: Case): boolean {
  const { name, node, scope } = annotation;
  const origin = { source: scope.file.source, start: node.start, end: node.end };
  if (name === 'Profile') return settings.isActive(annotation.texts('value'), scenario);
  if (!name.startsWith('Conditional')) return true;
  const keys = name === 'ConditionalOnProperty' ? [...annotation.texts('name'), ...annotation.texts('value')] : [];
  if (keys.length === 0) {
    const text = oneLine(spelling(origin.source, node));
    return scenario.holds({
      variable: `${settings.module} ${text}`,
      value: 'holds',
      yes: `${shorten(text)} holds`,
      no: `${shorten(text)} does not hold`,
    });
  }
  const [prefix, wanted] = [
    annotation.texts('prefix')[0]?.replace(/\.?$/, '.') ?? '',
    annotation.texts('havingValue')[0],
  ];
  return keys.every((key) => {
    const param = prefix + key;
    const given = settings.get(param, scenario);
    const hole = { id: `placeholder ${param}`, scope: settings.module, label: param, param };
    const value =
      given === undefined || /[$@]/.test(given) ? unknown(hole, origin) : known(given.toLowerCase(), origin);
    const is = (text: string) => scenario.areEqual(value, known(text, origin));
    // A property that is in no file may still be set at deployment, or not at all.
    if (value.kind === 'unknown' && is('')) return annotation.texts('matchIfMissing')[0] === 'true';
    return wanted ? is(wanted.toLowerCase()) : !is('false');
  });
}
