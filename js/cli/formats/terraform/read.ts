// Goes through each root module, and the modules that it calls, for destinations and consumers.

import { join, resolve } from 'node:path';
import { some } from '../../fields.js';
import type { Source } from '../../input/source.js';
import { parserFor } from '../../input/tree-sitter.js';
import type { Scenario, When } from '../../project/cases.js';
import { AWS, type Doubt } from '../../project/model.js';
import type { Project } from '../../project/project.js';
import { rootOf } from '../../project/text.js';
import { known, mapOf, placeOf } from '../../project/value.js';
import { addUnder } from '../../shared/lists.js';
import { shorten } from '../../shared/shorten.js';
import { handedIn } from '../aws/handed.js';
import { isMisspeltFilter, straysIn } from '../signs.js';
import type { Sorted } from '../sorted.js';
import { DESTINATION_TYPES } from './destinations.js';
import { constantText, type Definition, Folders, isTerraform, namesIn, nestedType } from './folders.js';
import type { Instance } from './instances.js';
import { Module } from './module.js';
import { readPlan } from './plan.js';
import { isOfInterest, readResource } from './resources.js';
import { folderOf, Root } from './root.js';
import type { Block } from './syntax.js';
import { lacksTarget } from './targets.js';

export async function readTerraform(project: Project, sorted: Sorted): Promise<void> {
  const byFolder = new Map<string, Source[]>();
  for (const source of sorted.sources('terraform')) {
    const folder = resolve(folderOf(source));
    addUnder(byFolder, folder, source);
  }
  // A plan and the files that it was made from are the same consumers. The plan counts if it is asked for.
  const planned = new Set<string>();
  for (const { source, root } of sorted.data('plan')) {
    const folder = resolve(folderOf(source));
    if (byFolder.has(folder) && !sorted.isNamed(source)) {
      project.notes.push({
        message: 'the .tf files are checked, and not this plan',
        place: { file: source.name },
        help: 'name it, to check it instead',
      });
      continue;
    }
    planned.add(folder);
    project.attempt(source.name, () => readPlan(project, source, root));
  }
  if (byFolder.size === 0) return;

  const folders = new Folders(project, await parserFor('HCL'));
  const definitions = Array.from(byFolder.values(), (sources) => {
    const folder = folderOf(sources[0] as Source);
    return project.attempt(folder, () => folders.define(folder, sources)) ?? [];
  }).flat();
  const called = new Set(definitions.flatMap(foldersCalledBy));
  for (const definition of definitions) {
    const { folder } = definition;
    if (called.has(resolve(folder)) || planned.has(resolve(folder))) continue;
    project.attempt(folder, () => {
      noteSiblings(project, folder);
      readModule(
        new Module(
          new Root(
            folders,
            folder,
            sorted.sources('tfvars').filter((source) => sorted.isNamed(source)),
          ),
          definition,
        ),
        [],
        undefined,
      );
    });
  }
}

function foldersCalledBy({ folder, blocks }: Definition): string[] {
  const sources = [...blocks.values()]
    .filter(({ type }) => type === 'module')
    .map(({ attributes }) => constantText(attributes.get('source')));
  return sources
    .filter((source) => source?.startsWith('.'))
    .map((source) => resolve(folder, source as string))
    .filter((one) => one !== resolve(folder));
}

function noteSiblings(project: Project, folder: string): void {
  const others = namesIn(folder).filter((name) => isTerraform(name) && !project.hasRead(join(folder, name)));
  if (others.length === 0) return;
  const message = `other files of this module were not read: ${some(others)}`;
  project.notes.push({ message, place: { file: folder }, help: 'name them too, to have them read' });
}

function readModule(module: Module, given: When, inherited: Doubt | undefined): void {
  const { project } = module;
  for (const block of module.definition.blocks.values()) {
    const [type = ''] = block.labels;
    const isCall = block.type === 'module';
    if (block.type === 'resource') noteProvisioners(project, block);
    if (!isCall && (block.type !== 'resource' || !isOfInterest(type))) continue;
    const name = module.prefix + (isCall ? `module.${type}` : block.labels.join('.'));
    const place = placeOf(block.origin);
    project.eachCase({ name, place, systems: AWS }, given, (scenario) => {
      const instances = module.instances(block, scenario);
      if (instances.length === 0 && !DESTINATION_TYPES.has(type)) project.leaveOut(name, place, scenario);
      for (const instance of instances) {
        const doubt = inherited ?? countDoubt(name, instance);
        const child = isCall ? module.child(block, instance) : undefined;
        if (child) readModule(child, scenario.when, doubt);
        else if (isCall) addUnreadModule(module, block, name, instance, scenario.when);
        else readInstance(module, block, instance, { name, scenario, doubt });
      }
    });
  }
}

function countDoubt(name: string, { countHole }: Instance): Doubt | undefined {
  if (!countHole) return undefined;
  const { label, param } = rootOf(countHole);
  const message = `how many there are of ${name} depends on ${label}`;
  return { kind: 'unread', message, place: countHole.place, help: param && `add --param ${param}=VALUE` };
}

function readInstance(
  module: Module,
  block: Block,
  instance: Instance,
  found: { name: string; scenario: Scenario; doubt: Doubt | undefined },
) {
  const { name, scenario: outer, doubt } = found;
  const [type = '', own = ''] = block.labels;
  const { names, suffix } = instance;
  const { origin } = block;
  const idle = `${name} counts as a consumer, though its module gives it no target`;
  const resource = {
    project: module.project,
    name: name + suffix,
    aliases: [
      own + suffix,
      ...(instance.key === undefined ? [] : [instance.key, name, own]),
      ...module.aliases,
      ...[constantText(block.attributes.get('function_name')) ?? []].flat(),
    ],
    place: placeOf(origin),
    deployment: module.root.folder,
    when: outer.when,
    notes: lacksTarget(module.definition, block) ? [{ message: idle, place: placeOf(origin) }] : [],
    doubt,
    home: (scenario: Scenario) => module.home(block, names, scenario),
    exists(scenario: Scenario) {
      scenario.defaults.push(...outer.defaults);
      return true;
    },
  };
  refuseTypos(block);
  readResource(type, resource, {
    origin,
    has: (key) => block.attributes.has(key) || block.blocks.some((one) => nestedType(one) === key),
    get: (key) => (scenario) => module.argument(block, key, names, scenario),
    result: (key, scenario) => module.attribute(`${type}.${own}${suffix}`, block, instance, key, origin, scenario),
  });
}

const FILTER_ARGUMENTS = ['filter_policy', 'filter_policy_scope', 'filter_criteria', 'event_pattern'];

function refuseTypos({ labels, attributes, blocks, origin }: Block): void {
  const keys = [...attributes.keys(), ...blocks.flatMap((one) => nestedType(one) ?? [])];
  const typo = keys.find((key) => isMisspeltFilter(key, FILTER_ARGUMENTS));
  if (typo && labels[0]?.startsWith('aws_'))
    throw origin.source.error(attributes.get(typo)?.origin ?? origin, `${labels[0]} has no \`${shorten(typo)}\``);
}

function addUnreadModule(module: Module, block: Block, name: string, { names }: Instance, given: When): void {
  const { project } = module;
  const place = placeOf(block.origin);
  const message = `the files of ${name} are not here, and it may consume from what it is given`;
  const help = 'run `terraform init` first, or check the plan';
  const stray = { subject: name, systems: AWS, place, message, help };
  project.eachCase({ name, place, systems: AWS }, given, (scenario) => {
    const keys = [...block.attributes.keys()].filter(
      (key) => !['source', 'version', 'providers', 'depends_on', 'count', 'for_each'].includes(key),
    );
    const valueOfKey = (key: string) => module.argument(block, key, names, scenario) ?? known(null, block.origin);
    const handed = handedIn(
      mapOf(
        keys.map((key) => [key, valueOfKey(key)]),
        block.origin,
      ),
    );
    project.strays.push({ ...stray, handed });
  });
}

/** A command may subscribe too. */
function noteProvisioners(project: Project, { blocks }: Block): void {
  for (const { type, origin } of blocks) {
    if (type !== 'provisioner') continue;
    const { source, start, end } = origin;
    project.strays.push(...straysIn(source, { start, end }));
  }
}
