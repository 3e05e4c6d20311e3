// The plan, or the state, that `terraform show -json` prints.

import type { Source } from '../../input/source.js';
import { AWS } from '../../project/model.js';
import type { Project } from '../../project/project.js';
import { asText, isNull, lift, placeOf, unknown, type Value } from '../../project/value.js';
import { at, entriesOf, type Mapping, type Node, textOf } from '../../shared/tree.js';
import { accountPart } from '../aws/arn.js';
import { destinationAttribute } from './destinations.js';
import { isOfInterest, readResource } from './resources.js';

const itemsAt = (node: Node | undefined, ...keys: string[]) => {
  const list = at(node, ...keys);
  return list?.kind === 'list' ? list.items : [];
};

const hasTrue = (node: Node | undefined): boolean =>
  node?.kind === 'scalar'
    ? node.value === true
    : (node?.kind === 'list' ? node.items : Array.from(entriesOf(node).values(), ({ value }) => value)).some(hasTrue);

/** The parts of an address, each with its index. */
const partsOf = (address: string): string[] => address.match(/[^.[]+(\[("(\\.|[^"\\])*"|[^\]]*)\])?/g) ?? [];
const withoutIndex = (part: string) => part.replace(/\[.*/s, '');

export function readPlan(project: Project, source: Source, root: Mapping): void {
  project.record(source, 'Terraform plan');
  const plan = new Plan(project, source, root);
  const isPartial = (key: string, value: string) => textOf(at(root, key)) === value;
  if (isPartial('errored', 'true') || isPartial('complete', 'false')) {
    const message = 'this plan is not complete, so consumers may be missing from it';
    project.strays.push({
      subject: source.name,
      systems: AWS,
      place: { file: source.name },
      message,
    });
  }
  for (const address of plan.resources.keys()) plan.read(address);
}

class Plan {
  readonly resources = new Map<string, Node>();
  readonly #unknowns = new Map<string | undefined, Node | undefined>();

  constructor(
    private readonly project: Project,
    private readonly source: Source,
    private readonly root: Mapping,
  ) {
    const modules = [at(root, 'planned_values', 'root_module') ?? at(root, 'values', 'root_module')];
    for (const module of modules) {
      for (const child of itemsAt(module, 'child_modules')) modules.push(child);
      for (const resource of itemsAt(module, 'resources')) {
        const isWanted = textOf(at(resource, 'mode')) === 'managed' && isOfInterest(textOf(at(resource, 'type')) ?? '');
        if (isWanted) this.resources.set(textOf(at(resource, 'address')) ?? '', resource);
      }
    }
    for (const change of itemsAt(root, 'resource_changes').filter((one) => !at(one, 'deposed'))) {
      this.#unknowns.set(textOf(at(change, 'address')), at(change, 'change', 'after_unknown'));
    }
  }

  read(address: string): void {
    const node = this.resources.get(address);
    const [origin, own] = [this.#originOf(address), partsOf(address).at(-1) ?? ''];
    const index = textOf(at(node, 'index'));
    const resource = {
      project: this.project,
      name: address,
      aliases: [own, withoutIndex(own), ...(index === undefined ? [] : [index])],
      place: placeOf(origin),
      deployment: this.source.name,
      when: [],
      home: () => this.#home(address),
      exists: () => true,
    };
    readResource(textOf(at(node, 'type')) ?? '', resource, {
      origin,
      has: () => true,
      get: (key) => () => this.#argument(address, key),
      result: (key) => this.#result(address, key) as Value,
    });
  }

  #originOf(address: string) {
    const { start, end } = this.resources.get(address) as Node;
    return { source: this.source, start, end };
  }

  /** The calls that lead to it, and its own block in the configuration. */
  #configurationOf(address: string): { calls: string[]; block: Node | undefined } {
    const parts = partsOf(address);
    const calls = parts.slice(0, -2).filter((_, position) => position % 2 === 1);
    const own = parts.slice(-2).map(withoutIndex).join('.');
    return {
      calls,
      block: itemsAt(this.#moduleAt(calls), 'resources').find((one) => textOf(at(one, 'address')) === own),
    };
  }

  #moduleAt(calls: readonly string[]): Node | undefined {
    return at(
      this.root,
      'configuration',
      'root_module',
      ...calls.flatMap((call) => ['module_calls', withoutIndex(call), 'module']),
    );
  }

  #home(address: string) {
    const key = textOf(at(this.#configurationOf(address).block, 'provider_config_key')) ?? 'aws';
    const fixed = at(this.root, 'configuration', 'provider_config', key, 'expressions', 'region', 'constant_value');
    const region = at(this.resources.get(address), 'values', 'region') ?? fixed;
    const [place, scope] = [placeOf(this.#originOf(address)), `${this.source.name} ${key}`];
    return {
      region: region ? asText(lift(this.source, region)) : accountPart(this.project, 'AWS::Region', place, scope),
      account: accountPart(this.project, 'AWS::AccountId', place, scope),
    };
  }

  #known(address: string, key: string): Value | undefined {
    const node = at(this.resources.get(address), 'values', key);
    const value = node && lift(this.source, node);
    return value && !isNull(value) ? value : undefined;
  }

  #argument(address: string, key: string): Value | undefined {
    if (!hasTrue(at(this.#unknowns.get(address), key))) return this.#known(address, key);
    const { calls, block } = this.#configurationOf(address);
    const expression = at(block, 'expressions', key);
    // What the provider fills in for an argument that is left out is unknown too. Dynamic blocks are never listed.
    if (block && !expression && !/criteria|parameters/.test(key)) return undefined;
    const hole = { id: `${this.source.name} ${address}.${key}`, label: `${address}.${key}`, from: [] };
    const isDestination = /^(topic_arn|event_source_arn|event_bus_name|source)$/.test(key);
    return (isDestination ? this.#follow(expression, calls) : undefined) ?? unknown(hole, this.#originOf(address));
  }

  #result(address: string, attribute: string): Value | undefined {
    const type = textOf(at(this.resources.get(address), 'type')) ?? '';
    const get = (key: string) => this.#argument(address, key);
    const configured = {
      type,
      id: `${this.source.name} ${address}`,
      address,
      origin: this.#originOf(address),
      get,
      home: () => this.#home(address),
    };
    return this.#known(address, attribute) ?? destinationAttribute(configured, attribute);
  }

  /** A plan lists what an expression refers to, and not the expression. One reference alone is taken for its value. */
  #follow(expression: Node | undefined, calls: readonly string[]): Value | undefined {
    const [first = '', ...rest] = itemsAt(expression, 'references').map((one) => textOf(one) ?? '');
    if (!rest.every((other) => first.startsWith(`${other}.`) || first.startsWith(`${other}[`))) return undefined;
    const [head, name = '', attribute, extra] = partsOf(first);
    const caller = calls.at(-1);
    if (head === 'var' && caller !== undefined && attribute === undefined) {
      const outer = calls.slice(0, -1);
      return this.#follow(at(this.#moduleAt(outer), 'module_calls', withoutIndex(caller), 'expressions', name), outer);
    }
    if (attribute === undefined || extra !== undefined) return undefined;
    if (head === 'module')
      return this.#follow(at(this.#moduleAt([...calls, name]), 'outputs', attribute, 'expression'), [...calls, name]);
    const address = `${calls.map((call) => `module.${call}.`).join('')}${head}.${name}`;
    return this.resources.has(address) ? this.#result(address, attribute) : undefined;
  }
}
