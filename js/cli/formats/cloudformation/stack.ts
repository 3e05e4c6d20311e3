// One deployment of a template, in which its expressions can be worked out.
import { resolve } from 'node:path';
import { readData } from '../../input/data.js';
import { type Default, eachCase, type Memos, type Scenario } from '../../project/cases.js';
import { ALL_BUT_DOLLAR, filled } from '../../project/placeholders.js';
import type { Project } from '../../project/project.js';
import { joinText, literalOf, type Text } from '../../project/text.js';
import {
  asText,
  derived,
  fromText,
  itemsOf,
  known,
  lift,
  listOf,
  mapOf,
  member,
  membersOf,
  type Origin,
  placeOf,
  stringOf,
  unknown,
  type Value,
  withOldBoolean,
} from '../../project/value.js';
import { type Account, accountPart, arnOf } from '../aws/arn.js';
import { callOf, macroIn } from './calls.js';
import { DESTINATION_TYPES } from './destinations.js';
import { expand } from './expand.js';
import type { Exports } from './exports.js';
import { apply, type Context, chosenBranch } from './functions.js';
import { localPath, TEMPLATE_KEYS } from './nesting.js';
import { parameterValue } from './parameters.js';

interface Setup {
  readonly project: Project;
  readonly exports: Exports;
  readonly template: Value;
  readonly deployment: string;
  readonly parent?: { readonly stack: Stack; readonly id: string };
  /** Pseudo-parameters that are known, as they are to a Serverless service and to the CDK. */
  readonly pseudo?: ReadonlyMap<string, Text>;
  /** The Serverless Framework reads the file, and passes it on as JSON. */
  readonly isYaml12?: boolean;
  /** Those that went into making the template. */
  readonly defaults?: Default[];
}

const FIXED = new Map([
  ['AWS::Partition', 'aws'],
  ['AWS::URLSuffix', 'amazonaws.com'],
]);

export class Stack implements Context {
  readonly project: Project;
  readonly deployment: string;
  /** What comes before its logical IDs in a report. */
  readonly prefix: string;
  readonly template: Value;
  readonly children = new Map<string, Stack>();
  readonly #defaults: Default[];
  readonly #memos: Memos = new Map();

  constructor(private readonly setup: Setup) {
    const { project, template, parent } = setup;
    [this.project, this.deployment] = [project, setup.deployment];
    this.prefix = parent ? `${parent.stack.prefix}${parent.id}/` : '';
    this.#defaults = setup.defaults ?? [];
    project.spend(template.size, template.origin);
    // A loop's collection may need the parameters and the mappings.
    this.template = template;
    this.template = expand(project, template, (collection) => this.#collect(collection));
    this.#addExports();
    for (const [id, resource] of this.resources) this.#addChild(id, resource);
  }

  get resources(): ReadonlyMap<string, Value> {
    return membersOf(member(this.template, 'Resources'));
  }

  get mappings(): Value | undefined {
    return member(this.template, 'Mappings');
  }

  home(): Account {
    const part = (name: string) => this.#pseudo(name, this.template.origin);
    return { region: part('AWS::Region'), account: part('AWS::AccountId') };
  }

  /** Whether the stack is deployed, and has this resource or output. */
  has(entry: Value | undefined, scenario: Scenario): boolean {
    const { parent } = this.setup;
    if (parent && !parent.stack.has(parent.stack.resources.get(parent.id), scenario)) return false;
    scenario.defaults.push(...this.#defaults);
    const condition = member(entry, 'Condition');
    return !condition || this.holds(condition, scenario);
  }

  /** Follows keys without working out what is beside them, whose conditions would only make more cases. */
  find(value: Value | undefined, keys: readonly string[], scenario: Scenario): Value | undefined {
    const call = callOf(value);
    if (call?.name === 'If') return this.find(chosenBranch(this, call.argument, scenario), keys, scenario);
    const [key, ...rest] = keys;
    const open = call ? this.evaluate(value, scenario) : value;
    if (key === undefined || !open) return open;
    const macro = macroIn(open);
    return this.find(member(open, key) ?? (macro ? this.#madeBy(macro, open, key) : undefined), rest, scenario);
  }

  get(value: Value | undefined, keys: readonly string[], scenario: Scenario): Value | undefined {
    return this.evaluate(this.find(value, keys, scenario), scenario);
  }

  evaluate(value: Value | undefined, scenario: Scenario): Value | undefined {
    if (!value || value.kind === 'unknown') return value;
    const { origin } = value;
    this.project.spend(value.kind === 'scalar' ? value.size : 1, origin);
    if (value.kind === 'scalar') {
      const own = this.setup.isYaml12 ? value : withOldBoolean(value);
      return own === value && typeof value.value === 'string' ? this.#fill(value, value.value) : own;
    }
    if (value.kind === 'list')
      return listOf(
        value.items.flatMap((item) => this.evaluate(item, scenario) ?? []),
        origin,
      );
    const [call, macro] = [callOf(value), macroIn(value)];
    if (macro) return this.#madeBy(macro, value, '');
    if (call) {
      const result = apply(this, call, origin, scenario);
      this.project.spend(result?.size ?? 0, origin);
      return result;
    }
    const entries = Array.from(value.members, ([key, item]) => [key, this.evaluate(item, scenario)] as const);
    return mapOf(
      entries.filter((entry): entry is [string, Value] => entry[1] !== undefined),
      origin,
    );
  }

  holds(condition: Value, scenario: Scenario): boolean {
    const call = callOf(condition);
    const parts = itemsOf(call?.argument);
    if (call?.name === 'And') return parts.every((part) => this.holds(part, scenario));
    if (call?.name === 'Or') return parts.some((part) => this.holds(part, scenario));
    if (call?.name === 'Not') return !parts.every((part) => this.holds(part, scenario));
    if (call?.name === 'Equals') {
      const [a, b] = parts.map((part) => this.evaluate(part, scenario));
      if (a && b) return scenario.areEqual(fromText(asText(a), a.origin), fromText(asText(b), b.origin));
    }
    const value =
      this.evaluate(
        member(condition, 'Condition') && condition.kind === 'map' ? member(condition, 'Condition') : condition,
        scenario,
      ) ?? condition;
    const name = stringOf(value);
    if (name === undefined || (value.kind === 'scalar' && typeof value.value === 'boolean'))
      return scenario.isTrue(value);

    const [written, given] = [member(this.template, 'Conditions', name), this.project.param(name)];
    const hole = { id: `condition ${name}`, scope: this.deployment, label: name };
    const open = () => scenario.isTrue(unknown(hole, condition.origin));
    if (given !== undefined && !member(this.template, 'Parameters', name)) return given.toLowerCase() === 'true';
    return written
      ? scenario.remember(this.#memos, `condition ${name}`, () => this.holds(written, scenario), open)
      : open();
  }

  reference(name: string, origin: Origin, scenario: Scenario): Value | undefined {
    if (name === 'AWS::NoValue') return undefined;
    if (name.startsWith('AWS::')) return fromText(this.#pseudo(name, origin), origin);
    if (this.resources.has(name)) return this.attribute(name, '', origin, scenario);
    const { parent } = this.setup;
    const passed = parent?.stack.get(
      parent.stack.resources.get(parent.id),
      ['Properties', 'Parameters', name],
      scenario,
    );
    const text = passed ? undefined : this.project.param(name);
    const use = {
      name,
      origin,
      declaration: member(this.template, 'Parameters', name),
      deployment: this.deployment + this.prefix,
    };
    return parameterValue(use, passed ?? (text === undefined ? undefined : known(text, origin)), scenario);
  }

  /** An empty name means `Ref`. */
  attribute(id: string, name: string, origin: Origin, scenario: Scenario): Value {
    const resource = this.resources.get(id);
    const typeName = stringOf(member(resource, 'Type'));
    const type = DESTINATION_TYPES.get(typeName);
    const wanted = name === '' && type?.ref ? type[type.ref] : name;
    if (type && wanted === type.name) return fromText(this.#nameOf(id, type.name, scenario), origin);
    if (type && wanted === type.arn)
      return fromText(arnOf(type.service, this.home(), this.#nameOf(id, type.name, scenario)), origin);

    const path = name ? `${id}.${name}` : id;
    const [child, given] = [this.children.get(id), this.project.param(this.prefix + path)];
    const unreadOwner = TEMPLATE_KEYS.has(typeName ?? '') && !child ? this.prefix + id : undefined;
    const label = `${name ? '!GetAtt' : '!Ref'} ${path}`;
    const hole = { id: `${this.deployment} ${this.prefix}${path}`, label, param: this.prefix + path, unreadOwner };
    const open = () =>
      given === undefined ? unknown({ ...hole, from: resource && [] }, origin) : known(given, origin);
    if (!child) return open();
    const output = () =>
      child.get(child.template, ['Outputs', name.replace('Outputs.', ''), 'Value'], scenario) ?? open();
    return scenario.remember(this.#memos, `output ${path}`, output, open);
  }

  imported(name: Text, scenario: Scenario): Value | undefined {
    const given = this.project.param(literalOf(name) ?? '');
    return given === undefined ? this.setup.exports.find(name, scenario) : known(given, this.template.origin);
  }

  #nameOf(id: string, key: string, scenario: Scenario): Text {
    const resource = this.resources.get(id) as Value;
    const hole = { id: `name of ${this.deployment} ${this.prefix}${id}`, label: `\${${id}.${key}}`, madeUpAround: id };
    const madeUp = () => unknown(hole, resource.origin);
    const written = () => this.get(resource, ['Properties', key], scenario) ?? madeUp();
    return asText(scenario.remember(this.#memos, `name ${id}`, written, madeUp));
  }

  #pseudo(name: string, origin: Origin): Text {
    const place = placeOf(origin);
    const isShared = name === 'AWS::Region' || name === 'AWS::AccountId';
    if (isShared && this.setup.parent) return this.setup.parent.stack.#pseudo(name, origin);
    const fixed = this.setup.pseudo?.get(name) ?? FIXED.get(name);
    if (fixed) return joinText(fixed);
    if (isShared) return accountPart(this.project, name, place);
    const hole = { id: `${name} of ${this.deployment} ${this.prefix}`, label: `\${${name}}`, place, param: name };
    return joinText((this.setup.parent ? undefined : this.project.param(name)) ?? hole);
  }

  /** Dynamic references, and the placeholders of tools that rewrite a template. */
  #fill(value: Value, written: string): Value {
    const fill = ({ name }: { name: string }) => {
      if (name.startsWith('AWS::')) return this.#pseudo(name, value.origin);
      const given = this.project.param(name);
      return given === undefined ? undefined : joinText(given);
    };
    const text = filled(joinText(written), value.origin, { fill, pattern: ALL_BUT_DOLLAR });
    return literalOf(text) === written ? value : fromText(text, value.origin);
  }

  #madeBy(macro: string, map: Value, key: string): Value {
    const { origin } = membersOf(map).get(macro) as Value;
    return derived(`${this.deployment} ${this.prefix}${key}`, [map], origin, macro);
  }

  #collect(collection: Value): string[] | undefined {
    const results: (Value | undefined)[] = [];
    eachCase([], (scenario) => {
      results.push(this.evaluate(collection, scenario));
      this.#defaults.push(...scenario.defaults);
    });
    // What was worked out saw the template before it was expanded.
    this.#memos.clear();
    const items = results.length === 1 && results[0]?.kind === 'list' ? results[0].items.map(stringOf) : [undefined];
    return items.includes(undefined) ? undefined : (items as string[]);
  }

  #addExports(): void {
    for (const [id, output] of membersOf(member(this.template, 'Outputs'))) {
      const written = member(output, 'Export', 'Name');
      if (!written) continue;
      const get = (scenario: Scenario, ...keys: string[]) =>
        scenario.remember(
          this.#memos,
          `export ${id} ${keys}`,
          () => this.get(output, keys, scenario),
          () => undefined,
        );
      this.setup.exports.add(stringOf(written), {
        name: (scenario) => asText(get(scenario, 'Export', 'Name') ?? written),
        value: (scenario) => (this.has(output, scenario) ? get(scenario, 'Value') : undefined),
      });
    }
  }

  #isWithin(path: string): boolean {
    const { parent } = this.setup;
    return (
      resolve(this.template.origin.source.name) === resolve(path) || (parent ? parent.stack.#isWithin(path) : false)
    );
  }

  #addChild(id: string, resource: Value): void {
    for (const keys of TEMPLATE_KEYS.get(stringOf(member(resource, 'Type')) ?? '') ?? []) {
      const path = localPath(resource.origin.source, stringOf(member(resource, ...keys)));
      const source = path === undefined || this.#isWithin(path) ? undefined : this.project.open(path, 'CloudFormation');
      const root = source && readData(source);
      if (!source || !root) continue;
      this.project.spend(100 * source.text.length, resource.origin);
      const { project, exports, deployment } = this.setup;
      this.children.set(
        id,
        new Stack({ project, exports, deployment, template: lift(source, root), parent: { stack: this, id } }),
      );
      return;
    }
  }
}
