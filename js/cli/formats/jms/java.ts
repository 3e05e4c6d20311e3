// Spring's @JmsListener methods, and the classes that are @MessageDriven.
import type { Source } from '../../input/source.js';
import { childrenOf, fieldOf, type SyntaxNode, spelling, walk } from '../../input/syntax-node.js';
import { parserFor } from '../../input/tree-sitter.js';
import { BadInput } from '../../problem.js';
import type { Doubt } from '../../project/model.js';
import { showText } from '../../project/text.js';
import { shorten } from '../../shared/shorten.js';
import { straysIn, subjectOf } from '../signs.js';
import type { Sorted } from '../sorted.js';
import { allows } from './conditions.js';
import type { BeanPart } from './descriptors.js';
import { DEFAULT_FACTORY, type Factories } from './factories.js';
import { Annotation } from './java-annotations.js';
import { Constants, type JavaFile, type JavaType, membersOf, typesIn } from './java-constants.js';
import { type Case, isSo, type Listeners, type Written } from './listeners.js';
import { moduleOf } from './modules.js';
import { type JmsKind, jmsTarget } from './names.js';

const WORTH_PARSING = /JmsListener|MessageDriven|JMSDestinationDefinition|new\s+\w*ConnectionFactory/;
const STEREOTYPE = /^(Component|Service|(Rest)?Controller|Repository|Configuration|Named|SpringBootApplication)$/;

/** Adds the listeners, and gives the beans, of which descriptors may say more. */
export async function readJava(listeners: Listeners, sorted: Sorted, factories: Factories): Promise<BeanPart[]> {
  const { project } = listeners;
  const sources = sorted.sources('java');
  const wanted = sources.filter(
    (one) => sorted.isNamed(one) || WORTH_PARSING.test(one.text) || straysIn(one).length > 0,
  );
  if (wanted.length === 0) return [];
  const constants = new Constants(project, await parserFor('Java'), sources);
  const reader = new Reader(listeners, constants, factories, sources);
  const files = wanted.flatMap((source) => {
    project.record(source, 'Java');
    return (
      (sorted.isNamed(source) ? project.attempt(source.name, () => constants.fileOf(source)) : reader.parse(source)) ??
      []
    );
  });
  for (const file of files) project.attempt(file.source.name, () => reader.findFactories(file));
  for (const file of files) project.attempt(file.source.name, () => reader.read(file));
  return reader.beans;
}

const allTypes = (file: JavaFile, outer?: JavaType): JavaType[] =>
  typesIn(file, outer).flatMap((type) => [type, ...allTypes(file, type)]);
const methodsOf = (type: JavaType) => membersOf(type).filter((member) => member.type === 'method_declaration');

/** One bean of a class, with the annotations that decide whether it is made. */
interface Instance {
  readonly name: string;
  readonly annotations: readonly Annotation[];
}

class Reader {
  readonly beans: BeanPart[] = [];
  readonly #understood = new Set<SyntaxNode>();

  constructor(
    private readonly listeners: Listeners,
    private readonly constants: Constants,
    private readonly factories: Factories,
    private readonly sources: readonly Source[],
  ) {}

  /** The grammar may be older than the file's Java, so a file that was not named is no error. */
  parse(source: Source): JavaFile | undefined {
    try {
      return this.constants.fileOf(source);
    } catch (error) {
      if (!(error instanceof BadInput)) throw error;
      const [message, place] = [`this file was not read: ${error.message}`, error.place ?? { file: source.name }];
      this.listeners.project.strays.push({ subject: subjectOf(source), systems: ['jms'], place, message });
      return undefined;
    }
  }

  findFactories(file: JavaFile): void {
    for (const type of allTypes(file)) {
      for (const method of methodsOf(type)) this.factories.addMethod(type, method, this.#on(method, type, 'Bean')[0]);
    }
  }

  read(file: JavaFile): void {
    for (const type of allTypes(file)) {
      for (const annotation of this.#on(type.node, type, 'MessageDriven')) this.#addBean(type, annotation);
      for (const annotation of this.#on(type.node, type, 'JMSDestinationDefinition')) this.#define(annotation);
      const all = methodsOf(type).flatMap((method) =>
        this.#on(method, type, 'JmsListener').map((one) => [method, one] as const),
      );
      if (all.length === 0) continue;
      const doubt = this.#inheritance(type);
      for (const instance of this.#instancesOf(type)) {
        for (const [method, annotation] of all) this.#addListener(instance, method, annotation, doubt);
      }
    }
    this.listeners.project.strays.push(...straysIn(this.#restOf(file)));
  }

  /** Those of one name, with those in its container. Without a name, all of them. */
  #on(declaration: SyntaxNode, type: JavaType, name?: string): Annotation[] {
    const all = Annotation.on(declaration, type, this.constants);
    if (name === undefined) return all;
    return all.flatMap((one) => (one.name === `${name}s` ? one.inner('value') : one.name === name ? [one] : []));
  }

  /** The file with its comments blanked out, and the annotations that were understood. */
  #restOf({ source, root }: JavaFile): Source {
    const pieces: string[] = [];
    let [from, skippedUntil] = [0, 0];
    for (const node of walk(root)) {
      if (this.#understood.has(node)) skippedUntil = node.end;
      if (node.children.length > 0 || node.start < Math.max(from, skippedUntil)) continue;
      pieces.push(source.text.slice(from, node.start).replace(/[^\n]/g, ' '), spelling(source, node));
      from = node.end;
    }
    return source.rewritten(pieces.join(''));
  }

  #define(annotation: Annotation): void {
    const { source } = annotation.scope.file;
    const [name, real] = [annotation.get('name'), annotation.get('destinationName')];
    const kind = /(queue|topic)$/i.exec(annotation.texts('interfaceName')[0] ?? '')?.[1]?.toLowerCase() as JmsKind;
    const targetOf = ({ text }: Written) =>
      jmsTarget({ text, kind, place: source.place(annotation.node.start), module: moduleOf(source) });
    if (name && real?.text.length) this.listeners.project.synonyms.push([targetOf(name), targetOf(real)]);
  }

  #addBean(type: JavaType, annotation: Annotation): void {
    const { source, packageName } = type.file;
    this.#understood.add(annotation.node);
    const properties = new Map<string, Written>();
    const [mapped, active] = [
      annotation.get('mappedName'),
      this.#on(type.node, type, 'DeliveryActive')[0]?.get('value'),
    ];
    if (mapped) properties.set('<mapped>', mapped);
    if (active) properties.set('<active>', active);
    for (const property of annotation.inner('activationConfig')) {
      const [name, value] = [property.get('propertyName'), property.get('propertyValue')];
      if (!name || !value) continue;
      const key = showText(name.text).toLowerCase();
      // A property whose name is not known may be the selector.
      if (name.text.some((part) => typeof part !== 'string')) properties.set('messageselector', name);
      else if (!properties.has(key)) properties.set(key, value);
    }
    const implemented = spelling(source, childrenOf(type.node, 'super_interfaces')[0]).replace(/^implements\s+/, '');
    const stated = annotation.written('messageListenerInterface')?.replace(/\s*\.\s*class$/, '');
    const hasParent = childrenOf(type.node, 'superclass').length > 0;
    const mayBeJms =
      !implemented || /\bMessageListener\b/.test(implemented) || hasParent || properties.has('destinationtype');
    this.beans.push({
      name: annotation.texts('name')[0] || type.name,
      className: [packageName, type.name].filter(Boolean).join('.'),
      source,
      start: annotation.node.start,
      listenerType: stated ?? (mayBeJms ? undefined : implemented),
      properties,
      isSurelyDriven: true,
    });
  }

  /** The files in which the class's name follows a keyword. */
  #using({ name }: JavaType, keyword: string): Source[] {
    const pattern = new RegExp(`\\b${keyword}\\s+([\\w.]+\\.)?${name.replaceAll('$', '\\$')}\\b`);
    return this.sources.filter(({ text }) => text.includes(name) && pattern.test(text));
  }

  #inheritance(type: JavaType): Doubt | undefined {
    const { node, file, name } = type;
    const isAbstract =
      node.type === 'interface_declaration' || childrenOf(childrenOf(node, 'modifiers')[0], 'abstract').length > 0;
    if (!isAbstract && this.#using(type, 'extends').length === 0) return undefined;
    return {
      kind: 'unread',
      place: file.source.place(node.start),
      message: `${name} listens once for each class that inherits it`,
    };
  }

  /** One for each @Bean method that makes it. With none of those, scanning is taken to find it. */
  #instancesOf(type: JavaType): Instance[] {
    const own = this.#on(type.node, type);
    const files = this.#using(type, 'new').flatMap(
      (source) => (source.text.includes('Bean') && this.parse(source)) || [],
    );
    const made = files
      .flatMap((file) => allTypes(file))
      .flatMap((owner) => {
        const { source } = owner.file;
        const makesIt = (node: SyntaxNode) =>
          node.type === 'object_creation_expression' &&
          spelling(source, fieldOf(node, 'type')).replace(/<.*|.*\./gs, '') === type.name;
        const methods = methodsOf(owner).filter(
          (one) => this.#on(one, owner, 'Bean').length > 0 && [...walk(one)].some(makesIt),
        );
        if (methods.length > 0) this.listeners.project.record(source, 'Java');
        return methods.map((method) => ({
          name: spelling(source, fieldOf(method, 'name')),
          annotations: [...this.#on(owner.node, owner), ...this.#on(method, owner)],
        }));
      });
    const scanned = {
      name: type.name,
      annotations: [...own, ...(type.outer ? this.#on(type.outer.node, type.outer) : [])],
    };
    const [only, other] = made;
    if (own.length === 0 && !only) {
      type.file.source.note(
        type.node,
        `${type.name} is taken to be a bean, though it has no annotation to make it one`,
      );
    }
    if (own.some(({ name }) => STEREOTYPE.test(name)) || !only) return [scanned, ...made];
    return other ? made : [{ ...only, name: type.name }];
  }

  #addListener(instance: Instance, method: SyntaxNode, annotation: Annotation, doubt: Doubt | undefined): void {
    const { source } = annotation.scope.file;
    this.#understood.add(annotation.node);
    const [own, module, place] = [
      spelling(source, fieldOf(method, 'name')),
      moduleOf(source),
      source.place(annotation.node.start),
    ];
    const destination = annotation.get('destination');
    if (!destination) throw source.error(annotation.node, `the @JmsListener of ${shorten(own)} has no destination`);
    const name = `${instance.name}.${own}`;
    const factoryName = annotation.texts('containerFactory')[0] || DEFAULT_FACTORY;
    const factory = this.factories.get(module, factoryName);

    const kindIn = ({ settings, scenario }: Case): JmsKind => {
      const stated = factory ? factory.kind : factoryName === DEFAULT_FACTORY ? 'default' : undefined;
      if (stated === 'queue' || stated === 'topic') return stated;
      if (annotation.texts('subscription')[0]) return 'topic';
      return stated && (settings.get('spring.jms.pub-sub-domain', scenario) === 'true' ? 'topic' : 'queue');
    };
    const isStarted = (inCase: Case) => {
      const starts = inCase.settings.get('spring.jms.listener.auto-startup', inCase.scenario) ?? 'true';
      return (starts === 'true' && !factory?.mayNotStart) || isSo(inCase, `${name} is started`);
    };
    const broker = this.factories.hasSeveralBrokers(module) ? factoryName : undefined;
    this.listeners.add({
      name,
      aliases: [own, instance.name, ...annotation.texts('id')],
      source,
      place,
      selector: annotation.get('selector'),
      isJmsListener: true,
      doubt,
      target: (inCase) => jmsTarget({ text: inCase.fill(destination), kind: kindIn(inCase), place, module, broker }),
      exists: (inCase) => instance.annotations.every((one) => allows(one, inCase)) && isStarted(inCase),
    });
  }
}
