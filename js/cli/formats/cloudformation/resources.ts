// Finds the destinations and the consumers among the resources of a stack.
import type { Scenario } from '../../project/cases.js';
import { AWS } from '../../project/model.js';
import { showText } from '../../project/text.js';
import {
  asText,
  itemsOf,
  member,
  membersOf,
  originOfKey,
  placeOf,
  stringOf,
  textsIn,
  type Value,
} from '../../project/value.js';
import { declare, type Resource } from '../aws/consumers.js';
import { handedIn } from '../aws/handed.js';
import { macroIn } from './calls.js';
import { CONSUMER_TYPES, EVENT_TYPES, readInlineSubscriptions } from './consumers.js';
import { DESTINATION_TYPES } from './destinations.js';
import { TEMPLATE_KEYS } from './nesting.js';
import type { Stack } from './stack.js';

const KNOWN_TRANSFORMS = /^AWS::(Serverless-|LanguageExtensions$|SecretsManager-|CodeDeployBlueGreen$)/;
const WITH_EVENTS = /^AWS::Serverless::(Function|StateMachine)$/;
/** Types that may subscribe, in a way that is not read, to what they are given. The CDK's helpers do not. */
const MAY_SUBSCRIBE =
  /^(?!AWS::|Custom::(S3|LogRetention|CDKBucket))|^AWS::(CloudFormation::(CustomResource|StackSet)|Chatbot::|ServiceCatalog::CloudFormationProvisionedProduct)/;

export function resourceIn(stack: Stack, name: string, origin: Value['origin'], entry: Value | undefined): Resource {
  const { project, deployment, prefix } = stack;
  const exists = (scenario: Scenario) => stack.has(entry, scenario);
  return {
    project,
    name: prefix + name,
    place: placeOf(origin),
    deployment,
    when: [],
    home: () => stack.home(),
    exists,
  };
}

/** `titles` has better names for some logical IDs. */
export function readResources(stack: Stack, titles?: ReadonlyMap<string, string>): void {
  const { project, template } = stack;
  for (const transform of itemsOf(member(template, 'Transform'))) {
    const name = showText(asText(member(transform, 'Name') ?? transform));
    if (!KNOWN_TRANSFORMS.test(name)) addMacro(stack, name, transform);
  }
  const resources = member(template, 'Resources');
  for (const whole of [template, resources]) addMacroIn(stack, whole);

  for (const [id, entry] of stack.resources) {
    if (id.startsWith('Fn::')) continue;
    const resource = resourceIn(stack, titles?.get(id) ?? id, originOfKey(resources as Value, id), entry);
    project.attempt(resource.place.file, () => readResource(stack, id, entry, resource));
  }
  for (const child of stack.children.values()) readResources(child);
}

function readResource(stack: Stack, id: string, entry: Value, resource: Resource): void {
  const type = stringOf(member(entry, 'Type'));
  const properties = member(entry, 'Properties');
  addMacroIn(stack, entry);
  if (type === undefined) {
    if (member(entry, 'Type')?.kind === 'unknown') addMacro(stack, resource.name, entry);
    return;
  }
  const destination = DESTINATION_TYPES.get(type);
  if (destination)
    declare(resource, destination.service, (scenario) =>
      asText(stack.attribute(id, destination.arn, entry.origin, scenario)),
    );
  if (type === 'AWS::SNS::Topic') readInlineSubscriptions(stack, id, resource, properties);
  CONSUMER_TYPES.get(type)?.(stack, resource, properties);
  if (WITH_EVENTS.test(type)) readEvents(stack, resource, properties);
  const isNested = TEMPLATE_KEYS.has(type);
  if (isNested ? !stack.children.has(id) : MAY_SUBSCRIBE.test(type))
    addUnread(stack, resource, properties, isNested, type);
}

function readEvents(stack: Stack, owner: Resource, properties: Value | undefined): void {
  const subject = { ...owner, systems: AWS };
  stack.project.eachCase(subject, [], (outer) => {
    const events = stack.find(properties, ['Events'], outer);
    addMacroIn(stack, events);
    for (const name of membersOf(events).keys()) {
      if (name.startsWith('Fn::')) continue;
      stack.project.eachCase(subject, outer.when, (scenario) => {
        const event = stack.find(events, [name], scenario);
        const type = stack.get(event, ['Type'], scenario);
        const place = placeOf(originOfKey(events as Value, name));
        const resource = { ...owner, name: `${owner.name}.${name}`, aliases: [owner.name], place, when: scenario.when };
        if (type?.kind === 'unknown') addMacro(stack, resource.name, type);
        EVENT_TYPES.get(stringOf(type))?.(stack, resource, member(event, 'Properties'));
      });
    }
  });
}

function addMacroIn(stack: Stack, value: Value | undefined): void {
  const macro = macroIn(value);
  if (macro) addMacro(stack, macro, membersOf(value).get(macro) as Value);
  else if (value?.kind === 'unknown') addMacro(stack, showText(value.text), value);
}

export function addMacro({ project }: Stack, subject: string, { origin }: Value): void {
  const message = `${subject} could not be expanded, and may add consumers`;
  const help = 'fill in what it needs with --param, or check the processed template';
  project.strays.push({ subject, systems: AWS, place: placeOf(origin), message, help });
}

function addUnread(
  stack: Stack,
  resource: Resource,
  properties: Value | undefined,
  isNested: boolean,
  type: string,
): void {
  const { project, name, place } = resource;
  const message = isNested
    ? `the template of the nested stack ${name} was not read, and it may consume from what it is given`
    : `${name} is a ${type}, which may consume from what it is given`;
  project.eachCase({ name, place, systems: AWS }, [], (scenario) => {
    if (!resource.exists(scenario)) return;
    const given = stack.evaluate(properties, scenario);
    project.strays.push({
      subject: name,
      systems: AWS,
      place,
      message,
      handed: isNested || !given ? handedIn(member(given, 'Parameters')) : textsIn(given),
      isQuiet: !isNested,
    });
  });
}
