// Spring's listener container factories, which say how the methods that name them listen.
import { fieldOf, type SyntaxNode, spelling, walk } from '../../input/syntax-node.js';
import type { Annotation } from './java-annotations.js';
import type { JavaType } from './java-constants.js';
import { moduleOf } from './modules.js';
import type { JmsKind } from './names.js';

export interface Factory {
  /** 'default' leaves it to Spring Boot's property. */
  readonly kind: JmsKind | 'default';
  readonly mayNotStart: boolean;
}

export const DEFAULT_FACTORY = 'jmsListenerContainerFactory';

/** Those that only wrap another do not lead to another broker. */
const OF_A_BROKER = /new\s+(?!\w*(Caching|Single|Pool|Adapter|Proxy))\w*ConnectionFactory\s*\(/;

export class Factories {
  readonly #byName = new Map<string, Factory>();
  readonly #brokers = new Map<string, number>();

  add(module: string, name: string, factory: Factory): void {
    this.#byName.set(`${module} ${name}`, factory);
    // A module may use one that another defines, if no two do.
    this.#byName.set(name, this.#byName.has(name) ? { kind: undefined, mayNotStart: factory.mayNotStart } : factory);
  }

  get(module: string, name: string): Factory | undefined {
    return this.#byName.get(`${module} ${name}`) ?? (name === DEFAULT_FACTORY ? undefined : this.#byName.get(name));
  }

  hasSeveralBrokers(module: string): boolean {
    return (this.#brokers.get(module) ?? 0) > 1;
  }

  addMethod({ file: { source } }: JavaType, method: SyntaxNode, bean: Annotation | undefined): void {
    const module = moduleOf(source);
    const isFactory = /Jms\w*ContainerFactory/.test(spelling(source, fieldOf(method, 'type')));
    // A connection that one factory keeps to itself leaves Spring Boot's own to the others.
    const brokers = OF_A_BROKER.test(spelling(source, method)) ? (isFactory ? 2 : 1) : 0;
    this.#brokers.set(module, (this.#brokers.get(module) ?? 0) + brokers);
    if (!isFactory) return;
    const setting = (name: string) => {
      const isIt = (node: SyntaxNode) =>
        node.type === 'method_invocation' && spelling(source, fieldOf(node, 'name')) === name;
      const call = [...walk(method)].findLast(isIt);
      return (
        call &&
        spelling(source, fieldOf(call, 'arguments'))
          .replace(/[()\s]|Boolean\./g, '')
          .toLowerCase()
      );
    };
    const [isTopic, starts] = [setting('setPubSubDomain'), setting('setAutoStartup')];
    const kind =
      isTopic === undefined ? 'default' : isTopic === 'true' ? 'topic' : isTopic === 'false' ? 'queue' : undefined;
    const names = [
      ...(bean?.texts('value') ?? []),
      ...(bean?.texts('name') ?? []),
      spelling(source, fieldOf(method, 'name')),
    ];
    for (const name of new Set(names))
      this.add(module, name, { kind, mayNotStart: starts !== undefined && starts !== 'true' });
  }
}
