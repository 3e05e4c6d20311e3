// SNS subscriptions, EventBridge rules and Lambda's event sources, whichever language describes them.
import type { Place, Problem } from '../../problem.js';
import { type Scenario, together, type When } from '../../project/cases.js';
import type { Doubt, Filter, Target } from '../../project/model.js';
import { anyOf, filterOf } from '../../project/placeholders.js';
import type { Project } from '../../project/project.js';
import { keyOf, literalOf, showText, type Text } from '../../project/text.js';
import { asText, firstHole, known, plainOf, stringOf, type Value } from '../../project/value.js';
import { jsonText } from '../../shared/json-text.js';
import { shorten } from '../../shared/shorten.js';
import type { Syntax } from '../../syntax.js';
import { type Account, BUS, DEFAULT_BUS, identityOf, partsOf, QUEUE, type Service, STREAM, TOPIC } from './arn.js';

/** A setting in one case. Undefined if it is not given. */
export type Setting = (scenario: Scenario) => Value | undefined;

export interface Resource {
  readonly project: Project;
  readonly name: string;
  readonly aliases?: readonly string[];
  readonly place: Place;
  readonly deployment: string;
  /** What is already known to be needed for it to exist. */
  readonly when: When;
  readonly notes?: readonly Problem[];
  readonly doubt?: Doubt | undefined;
  /** Its name at the service, if deploying another of that name would replace it. */
  readonly slot?: Setting;
  home(scenario: Scenario): Account;
  exists(scenario: Scenario): boolean;
}

/** A destination as a consumer names it. */
interface Naming {
  readonly service: Service;
  readonly text: Text;
  readonly suffix?: Text;
  /** What to call it, if no file creates it. */
  readonly title?: string | undefined;
}

function targetOf(resource: Resource, { service, text, suffix = [], title }: Naming, scenario: Scenario): Target {
  const { place, deployment } = resource;
  // A default that is no ARN, such as "", is only there to be overridden.
  const [standIn] =
    service !== BUS && !partsOf(text) && literalOf(text) !== undefined ? scenario.defaults.slice(-1) : [];
  const meant = standIn
    ? [{ id: standIn.name, scope: deployment, label: standIn.name, place, param: standIn.name }]
    : text;
  const { shortName, ...identity } = identityOf(service, meant, resource.home(scenario), place, suffix);
  const written = showText([...meant, ...suffix]);
  const { system, kind } = service;
  const aliases = shortName === undefined ? [written] : [shortName, written];
  const { when, defaults } = scenario;
  return { system, kind, ...identity, name: title ?? written, aliases, place, deployment, when, defaults };
}

export function declare(resource: Resource, service: Service, arn: (scenario: Scenario) => Text): void {
  const { project, name, aliases = [] } = resource;
  project.eachCase({ ...resource, systems: [service.system] }, resource.when, (scenario) => {
    if (!resource.exists(scenario)) return;
    const target = targetOf(resource, { service, text: arn(scenario), title: name }, scenario);
    project.declarations.push({ ...target, aliases: [...aliases, ...(target.aliases ?? [])] });
  });
}

/** The name is worked out on its own first: a destination is still there in the cases where its consumer is not. */
function consume(
  resource: Resource,
  { system }: Service,
  naming: (scenario: Scenario) => Naming,
  filtering: (scenario: Scenario) => Filter | undefined,
): void {
  const { project, name, aliases, place, notes, doubt } = resource;
  const subject = { name, place, systems: [system] };
  project.eachCase(subject, [], (named) => {
    const target = targetOf(resource, naming(named), named);
    const given = together(resource.when, named.when);
    if (!given) return;
    project.eachCase(subject, given, (scenario) => {
      if (!resource.exists(scenario)) return project.leaveOut(name, place, scenario);
      const filter = filtering(scenario);
      const ownName = filter && resource.slot?.(scenario);
      const slot = ownName && !isBlank(ownName) ? keyOf(asText(ownName)) : undefined;
      const { when, defaults } = scenario;
      if (filter)
        project.subscriptions.push({
          target,
          consumer: { name, aliases, place, notes, doubt, slot, when, defaults, ...filter },
        });
    });
  });
}

/** A policy or a pattern, given as data or as JSON text. */
function jsonFilter(syntax: Syntax, value: Value): Filter {
  const unresolved = firstHole(value);
  if (unresolved) return { rules: [], unresolved };
  const text = stringOf(value) ?? jsonText(plainOf(value));
  const dollar = /\$\{[\w:.-]{1,100}\}/.exec(text)?.[0];
  if (dollar) value.origin.source.note(value.origin, `${dollar} is plain text here, and nothing fills it in`);
  return filterOf(syntax, [text], value.origin);
}

const isBlank = (value: Value) => stringOf(value)?.trim() === '';

interface Subscription {
  readonly topic: (scenario: Scenario) => Value;
  readonly title?: string | undefined;
  readonly policy: Setting;
  readonly scope: Setting;
}

export function addSubscription(resource: Resource, { topic, title, policy, scope }: Subscription): void {
  const naming = (scenario: Scenario) => ({ service: TOPIC, text: asText(topic(scenario)), title });
  consume(resource, TOPIC, naming, (scenario) => {
    const value = policy(scenario);
    if (!value || isBlank(value)) return { rules: [] };
    const given = scope(scenario);
    const unresolved = given && firstHole(given);
    if (unresolved) return { rules: [], unresolved: firstHole(value) ?? unresolved };
    const name = given && !isBlank(given) ? stringOf(given) : 'MessageAttributes';
    if (given && name !== 'MessageAttributes' && name !== 'MessageBody') {
      const message = `the scope of the filter policy is \`${shorten(showText(asText(given)))}\``;
      throw given.origin.source.error(given.origin, message, 'write MessageAttributes or MessageBody');
    }
    return jsonFilter(name === 'MessageBody' ? 'sns-body' : 'sns', value);
  });
}

export function addRule(resource: Resource, bus: Setting, pattern: Setting): void {
  const naming = (scenario: Scenario) => {
    const value = bus(scenario);
    return { service: BUS, text: value && !isBlank(value) ? asText(value) : DEFAULT_BUS };
  };
  consume(resource, BUS, naming, (scenario) => {
    const value = pattern(scenario);
    // Without one, it runs on a schedule.
    return value && !isBlank(value) ? jsonFilter('eventbridge', value) : undefined;
  });
}

interface Mapping {
  readonly source: (scenario: Scenario) => Value;
  /** The topic or the queue, where the source is a whole broker. */
  readonly part: Setting;
  readonly patterns: (scenario: Scenario) => readonly Value[];
  /** For a source whose ARN does not tell. */
  readonly isStream: (scenario: Scenario) => boolean;
}

export function addMapping(resource: Resource, { source, part, patterns, isStream }: Mapping): void {
  const naming = (scenario: Scenario): Naming => {
    const [text, within] = [asText(source(scenario)), part(scenario)];
    const code = partsOf(text)?.code;
    const isQueue = code === undefined ? !isStream(scenario) : code === 'sqs' || code === 'mq';
    const only = within?.kind === 'list' && within.items.length === 1 ? within.items[0] : within;
    return { service: isQueue ? QUEUE : STREAM, text, suffix: only ? ['/', ...asText(only)] : [] };
  };
  consume(resource, QUEUE, naming, (scenario) =>
    anyOf(patterns(scenario).map((one) => jsonFilter('eventbridge', one))),
  );
}

/** The same resource, which exists only while it is switched on. */
export function switched(resource: Resource, enabled: Setting, state?: Setting): Resource {
  const exists = (scenario: Scenario) => {
    if (!resource.exists(scenario)) return false;
    const [flag, word] = [enabled(scenario), state?.(scenario)];
    if (flag && !scenario.isTrue(flag)) return false;
    return !word || !['DISABLED', 'STOPPED'].some((off) => scenario.areEqual(word, known(off, word.origin)));
  };
  return { ...resource, exists };
}
