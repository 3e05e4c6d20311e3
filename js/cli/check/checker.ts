// Puts sets of one destination's consumers to the library, with all that is known of its messages.
import { Selector } from 'message-selector';
import { check, type Report } from 'message-selector/check';
import { type Consumer, type Destination, ROUTING_KEY } from '../project/model.js';
import type { Compiled } from './compile.js';
import { checkOnJms } from './jms-check.js';
import { withField } from './schema-field.js';

export const MOST_FINDINGS = 100;

/** The fields that EventBridge sets, or demands, as one string on every event. */
const ENVELOPE = ['version', 'id', 'source', 'detail-type', 'account', 'region', 'time'];

export interface Messages {
  readonly schema: object | undefined;
  readonly eventSchema: object | undefined;
  readonly within: Selector | undefined;
}

export class Checker {
  /** Those whose filters are known. */
  readonly consumers: readonly Consumer[];
  readonly paths: readonly string[];
  readonly assumptions = new Set<string>();
  readonly #byKey = new Map<string, Consumer>();
  readonly #keys = new Map<Consumer, string>();
  readonly #reports = new Map<string, Report>();
  readonly #messages: Messages;
  readonly #isJms: boolean;

  constructor(
    { system, consumers }: Destination,
    private readonly compiled: Compiled,
    { schema, eventSchema, within }: Messages,
  ) {
    this.consumers = consumers.filter((consumer) => compiled.has(consumer));
    for (const [at, consumer] of this.consumers.entries()) {
      let key = consumer.name;
      while (this.#byKey.has(key)) key = `${key} #${at}`;
      this.#byKey.set(key, consumer);
      this.#keys.set(consumer, key);
    }
    const selectors = this.consumers.map((consumer) => this.selectorOf(consumer));
    this.paths = [...new Set(selectors.flatMap(({ paths }) => paths))];
    this.#isJms = consumers.length > 0 && consumers.every(({ isJmsListener }) => isJmsListener);

    const hasKey = system === 'rabbitmq' && selectors.some(({ names }) => names.includes(ROUTING_KEY));
    const key = { name: ROUTING_KEY, schema: { type: 'string' }, isRequired: true };
    const hasHeaders = system !== 'eventbridge' && system !== 'lambda';
    this.#messages = {
      schema: hasKey ? withField(schema ?? openSchema(selectors), key) : hasHeaders ? schema : undefined,
      // It would only put a body in each witness of a destination that reads none.
      eventSchema: this.paths.length > 0 ? eventSchema : undefined,
      within: system === 'eventbridge' ? this.#withEnvelope(within) : within,
    };
  }

  /** Otherwise two rules for different sources would overlap on an event whose source is a list of both. */
  #withEnvelope(within: Selector | undefined): Selector | undefined {
    const fields = ENVELOPE.filter((name) => this.paths.some((path) => path.replaceAll('"', '') === name));
    for (const name of fields) this.assumptions.add(`${name} is a string`);
    const all = [...fields.map((name) => Selector.where(`"${name}" LIKE '%'`)), ...(within ? [within] : [])];
    return all.length > 1 ? Selector.and(...all) : all[0];
  }

  /** How many sets it has checked. */
  get runs(): number {
    return this.#reports.size;
  }

  selectorOf(consumer: Consumer): Selector {
    return this.compiled.get(consumer) as Selector;
  }

  /** The consumer that a report means by a name. */
  named(key: string): Consumer | undefined {
    return this.#byKey.get(key);
  }

  report(consumers: readonly Consumer[]): Report {
    const selectors = new Map(consumers.map((one) => [this.#keys.get(one) as string, this.selectorOf(one)]));
    const id = JSON.stringify([...selectors.keys()]);
    const report = this.#reports.get(id) ?? this.#check(selectors);
    this.#reports.set(id, report);
    return report;
  }

  #check(selectors: Map<string, Selector>): Report {
    const options = { ...this.#messages, require: [], maxFindings: MOST_FINDINGS };
    // The library wants a selector, and with no consumer it is as if one took nothing.
    if (selectors.size === 0) return { ...check({ nobody: Selector.compile('FALSE') }, options), ...NO_REMARKS };
    if (!this.#isJms) return check(selectors, options);
    const { report, assumptions } = checkOnJms(selectors, options);
    for (const assumption of assumptions) this.assumptions.add(assumption);
    return report;
  }
}

const NO_REMARKS = { unreachable: [], warnings: [] };

/** Allows anything, and has every name that is read. */
function openSchema(selectors: readonly Selector[]): object {
  return { properties: Object.fromEntries(selectors.flatMap(({ names }) => names).map((name) => [name, {}])) };
}
