// One instance of a module, in which references can be followed.
import { join, relative, sep } from 'node:path';
import { isFolder } from '../../input/files.js';
import type { Memos, Scenario } from '../../project/cases.js';
import type { Project } from '../../project/project.js';
import { type Hole, showText } from '../../project/text.js';
import {
  asText,
  firstHole,
  fromText,
  identityOf,
  isNull,
  known,
  listOf,
  mapOf,
  type Origin,
  placeOf,
  plainOf,
  unknown,
  type Value,
} from '../../project/value.js';
import { jsonText } from '../../shared/json-text.js';
import { type Account, accountPart } from '../aws/arn.js';
import { destinationAttribute } from './destinations.js';
import { type Context, Evaluator, type Names } from './evaluate.js';
import { constantText, type Definition } from './folders.js';
import { argumentOf, type Evaluate, type Instance, instancesOf } from './instances.js';
import type { Root } from './root.js';
import type { Block, Expression } from './syntax.js';
import { asType } from './types.js';
import { attributesOf, Failure, fail } from './values.js';

interface Caller {
  readonly module: Module;
  readonly block: Block;
  readonly instance: Instance;
}

const DEEPEST_CALL = 32;
const CREDENTIALS = ['profile', 'access_key', 'assume_role', 'assume_role_with_web_identity'];

export class Module implements Context {
  readonly project: Project;
  /** What comes before its own names in an address. */
  readonly prefix: string;
  readonly id: string;
  /** What a test may call it: its address, and the names and keys in that. */
  readonly aliases: readonly string[];
  /** The names of the calls that lead to it. */
  readonly #calls: readonly string[];
  readonly #memos: Memos = new Map();
  readonly #children = new Map<string, Module>();

  constructor(
    readonly root: Root,
    readonly definition: Definition,
    private readonly caller?: Caller,
  ) {
    this.project = root.folders.project;
    const name = caller?.block.labels[0] ?? '';
    this.prefix = caller ? `${caller.module.prefix}module.${name}${caller.instance.suffix}.` : '';
    this.#calls = caller ? [...caller.module.#calls, name] : [];
    this.aliases = caller
      ? [this.prefix.slice(0, -1), name, caller.instance.key ?? name, ...caller.module.aliases]
      : [];
    this.id = `${root.folder} ${this.prefix}`;
  }

  readonly evaluate: Evaluate = (expression, names, scenario) =>
    new Evaluator(this, scenario, names).settle(expression);

  spend(work: number, origin: Origin): void {
    this.project.spend(work, origin);
  }

  file(path: string): Value | undefined {
    return this.root.file(path);
  }

  template(path: string): Expression | undefined {
    return this.root.template(path);
  }

  instances(block: Block, scenario: Scenario): Instance[] {
    const key = `instances ${block.type}.${block.labels.join('.')}`;
    return this.#remember(key, scenario, block.origin, () => instancesOf(block, this.evaluate, scenario));
  }

  argument(block: Block, name: string, names: Names, scenario: Scenario): Value | undefined {
    return argumentOf(block, name, this.evaluate, names, scenario);
  }

  /** Undefined if its files are not here. */
  child(block: Block, instance: Instance): Module | undefined {
    const [name = '', source = ''] = [block.labels[0], constantText(block.attributes.get('source'))];
    const folder = /^\.\.?([\\/]|$)/.test(source)
      ? join(this.definition.folder, source)
      : this.root.downloaded([...this.#calls, name]);
    if (folder === undefined || !isFolder(folder)) return undefined;
    const { origin } = block;
    if (this.#calls.length > DEEPEST_CALL)
      throw origin.source.error(origin, `modules call each other over ${DEEPEST_CALL} deep`);
    // In different cases, one key may come with different values.
    const key = JSON.stringify([name, instance.suffix, Array.from(instance.names.values(), identityOf)]);
    this.spend(1000 + key.length, origin);
    const child =
      this.#children.get(key) ??
      new Module(this.root, this.root.folders.called(folder), { module: this, block, instance });
    this.#children.set(key, child);
    return child;
  }

  /** The region and the account of a resource. */
  home(block: Block, names: Names, scenario: Scenario): Account {
    const account = this.#provider(dotted(block.attributes.get('provider')) ?? 'aws', block.origin, scenario);
    const region = this.argument(block, 'region', names, scenario);
    return region ? { ...account, region: asText(region) } : account;
  }

  resolve(names: readonly string[], origin: Origin, scenario: Scenario): [Value, number] {
    const [head = '', name = fail(), third] = names;
    if (head === 'var')
      return [this.#remember(`var.${name}`, scenario, origin, () => this.#variable(name, origin, scenario)), 2];
    if (head === 'local') {
      const written = this.definition.locals.get(name);
      const compute = () =>
        written ? this.evaluate(written, new Map(), scenario) : this.#unknown(`local.${name}`, origin);
      return [this.#remember(`local.${name}`, scenario, origin, compute), 2];
    }
    if (head === 'path')
      return [
        known(
          (name === 'module' && relative(this.root.folder, this.definition.folder).replaceAll(sep, '/')) || '.',
          origin,
        ),
        2,
      ];
    if (head === 'terraform')
      return [
        this.#unknown(
          `terraform.${name}`,
          origin,
          { id: name, scope: this.root.folder, from: undefined },
          `terraform.${name}`,
        ),
        2,
      ];

    const address = head === 'data' ? `data.${name}.${third ?? fail()}` : `${head}.${name}`;
    const block = this.definition.blocks.get(head === 'data' || head === 'module' ? address : `resource.${address}`);
    const compute = () => (block ? this.#objects(address, block, scenario) : this.#unknown(address, origin));
    return [this.#remember(address, scenario, origin, compute), head === 'data' ? 3 : 2];
  }

  /** `--param` can give it under its address. */
  #unknown(address: string, origin: Origin, details: Partial<Hole> = {}, param = this.prefix + address): Value {
    const given = this.project.param(param);
    return given === undefined
      ? unknown({ id: this.id + address, label: address, param, from: [], ...details }, origin)
      : known(given, origin);
  }

  #objects(address: string, block: Block, scenario: Scenario): Value {
    const { origin, attributes } = block;
    const instances = this.instances(block, scenario);
    const objects = instances.map((instance) => {
      const own = address + instance.suffix;
      const object = unknown({ id: this.id + own, label: own, isWhole: true }, origin);
      attributesOf.set(object, (name, inCase, at) => this.attribute(own, block, instance, name, at, inCase));
      return [instance.key ?? '', object] as const;
    });
    const [first] = objects;
    if (instances[0]?.countHole)
      return unknown({ id: this.id + address, label: address, from: [], isWhole: true }, origin);
    if (attributes.has('count'))
      return listOf(
        objects.map(([, object]) => object),
        origin,
      );
    return attributes.has('for_each') || !first ? mapOf(objects, origin) : first[1];
  }

  attribute(
    address: string,
    block: Block,
    instance: Instance,
    name: string,
    origin: Origin,
    scenario: Scenario,
  ): Value {
    const path = `${address}.${name}`;
    if (block.type === 'module') {
      const child = this.child(block, instance);
      if (!child) return this.#unknown(path, origin, { unreadOwner: `${this.prefix}module.${block.labels[0]}` });
      const output = child.definition.blocks.get(`output.${name}`) ?? fail();
      const compute = () => child.argument(output, 'value', new Map(), scenario) ?? known(null, origin);
      return child.#remember(`output.${name}`, scenario, origin, compute);
    }
    const [type = ''] = block.labels;
    const get = (key: string) => this.argument(block, key, instance.names, scenario);
    const home = () => this.home(block, instance.names, scenario);
    const compute = () => {
      if (type === 'aws_partition' && name !== 'dns_suffix') return known('aws', origin);
      if (type === 'aws_region' && /^(name|id|region)$/.test(name))
        return get('name') ?? fromText(home().region, origin);
      if (type === 'aws_caller_identity' && /^(account_)?id$/.test(name)) return fromText(home().account, origin);
      const own = destinationAttribute({ type, id: this.id + address, address, origin, get, home }, name);
      return own ?? (block.attributes.has(name) ? get(name) : undefined) ?? this.#unknown(path, origin);
    };
    return this.#remember(`${path} ${Array.from(instance.names.values(), identityOf)}`, scenario, origin, compute);
  }

  #variable(name: string, origin: Origin, scenario: Scenario): Value {
    const declaration = this.definition.blocks.get(`variable.${name}`);
    const [type, fallback] = [declaration?.attributes.get('type'), declaration?.attributes.get('default')];
    const constant = (written: Expression | Value) =>
      'size' in written ? written : this.evaluate(written, new Map(), scenario);
    const given = this.caller ? this.#passed(name, scenario) : this.#param(name, type, origin, constant);
    const nullable = declaration?.attributes.get('nullable');
    const isNullable = nullable?.kind !== 'literal' || nullable.value !== false;
    const written = (this.caller ? undefined : this.root.values.get(name)) ?? fallback;
    const value = given && (isNullable || !isNull(given)) ? given : written && constant(written);
    if (!value)
      return unknown(
        { id: `var.${name}`, scope: this.id, label: `var.${name}`, param: this.caller ? undefined : name },
        origin,
      );
    if (value !== given && !this.caller) {
      const shown =
        value.kind === 'scalar' && !isNull(value)
          ? showText(asText(value))
          : firstHole(value)
            ? '…'
            : jsonText(plainOf(value));
      scenario.defaults.push({ name, value: shown, place: placeOf(value.origin) });
    }
    try {
      return asType(value, type, constant);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      throw value.origin.source.error(value.origin, `the value of var.${name} is not of its type`);
    }
  }

  #passed(name: string, scenario: Scenario): Value | undefined {
    const { module, block, instance } = this.caller as Caller;
    const written = block.attributes.get(name);
    return written && module.evaluate(written, instance.names, scenario);
  }

  /** As with `-var`, a collection is written in HCL. */
  #param(
    name: string,
    type: Expression | undefined,
    origin: Origin,
    constant: (written: Expression) => Value,
  ): Value | undefined {
    const text = this.project.param(name, `var.${name}`);
    if (text === undefined) return undefined;
    const isCollection =
      type?.kind === 'call' || (type?.kind === 'name' && type.name === 'any' && /^\s*[[{]/.test(text));
    if (!isCollection) return known(text, origin);
    const hcl = /^\s*[[{]/.test(text)
      ? text
      : JSON.stringify(text === '' ? [] : text.split(',').map((item) => item.trim()));
    return constant(this.root.folders.expression(`--param ${name}`, hcl));
  }

  #provider(name: string, origin: Origin, scenario: Scenario): Account {
    const block = this.definition.blocks.get(`provider.${name}`);
    const { caller } = this;
    if (caller && !block?.attributes.has('region')) {
      const passed = caller.block.attributes.get('providers');
      const entry = passed?.kind === 'object' ? passed.entries.find(([key]) => dotted(key) === name) : undefined;
      return caller.module.#provider(dotted(entry?.[1]) ?? name, origin, scenario);
    }
    const get = (key: string) => block && this.argument(block, key, new Map(), scenario);
    const hasOwnAccount = CREDENTIALS.some(
      (key) => block?.attributes.has(key) || block?.blocks.some(({ type }) => type === key),
    );
    const [region, place] = [get('region'), placeOf(origin)];
    // One that logs in by itself may be in another account than the one that --param gives.
    const account = name !== 'aws' && hasOwnAccount ? `${name}.AWS::AccountId` : 'AWS::AccountId';
    return {
      region: region ? asText(region) : accountPart(this.project, 'AWS::Region', place, `${this.id}${name}`),
      account: accountPart(this.project, account, place, this.root.folder),
    };
  }

  #remember<T>(key: string, scenario: Scenario, origin: Origin, compute: () => T): T {
    return scenario.remember(this.#memos, key, compute, () => {
      throw origin.source.error(origin, `${key.replace('instances ', '').trim()} refers to itself`);
    });
  }
}

/** A reference to a provider, such as `aws.west`. */
function dotted(expression: Expression | undefined): string | undefined {
  return expression?.origin.source.text.slice(expression.origin.start, expression.origin.end).replace(/["\s]/g, '');
}
