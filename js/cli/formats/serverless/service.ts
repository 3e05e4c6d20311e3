// A serverless.yml: the events of its functions, and the template under `resources`.
import type { Source } from '../../input/source.js';
import type { Project } from '../../project/project.js';
import { joinText } from '../../project/text.js';
import { asText, itemsOf, known, lift, mapOf, member, membersOf, stringOf, type Value } from '../../project/value.js';
import type { Mapping } from '../../shared/tree.js';
import type { Exports } from '../cloudformation/exports.js';
import { addMacro, readResources } from '../cloudformation/resources.js';
import { Stack } from '../cloudformation/stack.js';
import { createdBy, type Event, readEvent } from './events.js';
import { Variables } from './variables.js';

const SECTIONS = ['Resources', 'Parameters', 'Conditions', 'Mappings', 'Outputs'];

/** Makes the service's exports known, and gives the function that reads the rest. */
export function openService(project: Project, exports: Exports, source: Source, node: Mapping): () => void {
  project.record(source, 'Serverless');
  const root = lift(source, node);
  const variables = new Variables(project, root);
  const unread: [subject: string, Value][] = [];
  /** A section may be a list of parts, each from a file of its own. */
  const partsOf = (subject: string, section: Value | undefined) =>
    itemsOf(section).flatMap((item) => {
      const part = variables.open(item);
      if (part?.kind === 'unknown') unread.push([subject, part]);
      return part?.kind === 'map' ? [part] : [];
    });

  const owners = [
    ...partsOf('functions', variables.open(root, 'functions')),
    ...partsOf('stepFunctions', variables.open(root, 'stepFunctions', 'stateMachines')),
  ].flatMap(({ members }) => [...members]);
  const events = owners.flatMap(([owner, definition]) => {
    const all = partsOf(owner, variables.open(definition, 'events')).map((event) => [...event.members][0] ?? []);
    const condition = variables.open(definition, 'condition');
    return all.flatMap(([type, settings], index): Event[] => {
      if (type === undefined || !settings) return [];
      const name = all.filter(([other]) => other === type).length > 1 ? `${owner}.events[${index}]` : owner;
      return [{ name, owner, type, condition, origin: settings.origin, settings: () => variables.resolve(settings) }];
    });
  });
  for (const [name, construct] of membersOf(variables.open(root, 'constructs'))) {
    if (/^(queue|webhook)$/.test(stringOf(variables.open(construct, 'type')) ?? '')) unread.push([name, construct]);
  }

  const parts = partsOf('resources', variables.open(root, 'resources')).map((part) => variables.resolve(part));
  const created = events.flatMap((event) => createdBy(event) ?? []);
  const sections = SECTIONS.map((name) => {
    const own = parts.flatMap((part) => partsOf('resources', member(part, name)));
    const made = name === 'Resources' ? created.map(({ id, resource }) => [id, resource] as const) : [];
    return [
      name,
      [...made.toReversed(), ...own.flatMap(({ members }) => [...members])].reduce(withEntry, new Map()),
    ] as const;
  });
  for (const [id, extension] of parts.flatMap((part) => [...membersOf(member(part, 'extensions'))])) {
    if (GENERATED_CONSUMER.test(id)) unread.push([id, extension]);
  }
  const resources = sections[0]?.[1] as Map<string, Value>;
  for (const [id, resource] of resources) {
    if (!GENERATED_CONSUMER.test(id) || (member(resource, 'Type') && isWhole(resource))) continue;
    resources.delete(id);
    unread.push([id, resource]);
  }

  const service = variables.open(root, 'service', 'name') ?? variables.open(root, 'service');
  const name = service?.kind === 'scalar' ? service : (variables.open(root, 'service') ?? known('', root.origin));
  const stackName = variables.open(root, 'provider', 'stackName');
  const pseudo = new Map([
    ['AWS::Region', asText(variables.region)],
    ['AWS::StackName', stackName ? asText(stackName) : joinText(asText(name), '-', asText(variables.stage))],
  ]);
  // Services that log in under different profiles may be in different accounts.
  const profile = variables.open(root, 'provider', 'profile');
  if (profile) pseudo.set('AWS::AccountId', variables.account);
  const switches = variables.open(root, 'custom', 'serverlessIfElse');
  if (switches) unread.push(['serverlessIfElse', switches]);
  const dotenv = variables.open(root, 'useDotenv');
  if (dotenv && stringOf(dotenv) === 'true')
    source.note(dotenv.origin, 'the values in .env files are not used', 'give them with --param');
  const transforms = parts.flatMap((part) => itemsOf(member(part, 'Transform')));
  const entries = sections.map(([key, members]) => [key, mapOf(members, root.origin)] as const);
  const template = mapOf(
    [...entries, ...transforms.slice(0, 1).map((one) => ['Transform', one] as const)],
    root.origin,
  );
  const { defaults } = variables;
  const stack = new Stack({ project, exports, template, deployment: source.name, pseudo, defaults, isYaml12: true });

  return () => {
    for (const [subject, value] of unread) addMacro(stack, subject, value);
    readResources(stack, new Map(created.map(({ id, title }) => [id, title])));
    for (const event of events) project.attempt(source.name, () => readEvent(stack, event));
  };
}

/** The logical IDs that the framework gives to the consumers of events. `resources` can change those. */
const GENERATED_CONSUMER = /.SnsSubscription.|.EventSourceMapping.|.EventsRuleCloudWatchEvent\d|.EventBridgeRule$/;

const isWhole = (resource: Value) =>
  ['TopicArn', 'EventSourceArn', 'Targets'].some((key) => member(resource, 'Properties', key));

/** The framework merges two entries of one name, at every depth. */
function withEntry(members: Map<string, Value>, [key, value]: readonly [string, Value]): Map<string, Value> {
  const earlier = members.get(key);
  if (earlier?.kind !== 'map' || value.kind !== 'map') return members.set(key, value);
  return members.set(key, mapOf([...value.members].reduce(withEntry, new Map(earlier.members)), value.origin));
}
