// 'message-selector/check': proofs about selectors, with a message that shows each fault.
import { checkDefinitions, compareDefinitions, inferFromDefinitions, type Settings } from '../engine/analyser.js';
import { revive } from '../engine/crossing.js';
import type { Diagnostic } from '../errors/diagnostic.js';
import { SelectorError } from '../errors/error.js';
import { checkOptions, choiceOption, integerOption } from '../options.js';
import { type Schema, schemaText } from '../selector/schema.js';
import { definitionOf, type Selector, type SelectorLike, toSelector } from '../selector/selector.js';
import type { Syntax } from '../selector/syntaxes.js';
import { describe, isRecord, tagOf } from '../values.js';
import { asEvent, asHeaders, widen } from './samples.js';
import { nameWarnings } from './warnings.js';
import { toWitness, type Witness } from './witness.js';

export type { Witness };

/** 'undecided' means the step budget ran out, or the selectors go beyond what is decided exactly; `reason` says which. */
export type Verdict = 'proved' | 'refuted' | 'undecided';

export interface Report {
  /** All that `require` names is proved, and no selector is unreachable or left undecided under `reachability`. */
  ok: boolean;
  /** The headers that the selectors read. */
  names: string[];
  /**
   * Does some selector take every valid message? Each gap's `selector` is JMS text, where it can be written, that
   * selects its witness and only uncovered messages. Among selectors of another syntax, `cover` is such text in theirs.
   */
  coverage: {
    verdict: Verdict;
    reason?: string;
    gaps: (Witness & { selector?: string; cover?: { syntax: Syntax; source: string } })[];
  };
  /** Does at most one take each? One entry for each overlapping pair, up to `maxFindings`. */
  exclusivity: { verdict: Verdict; reason?: string; overlaps: (Witness & { names: [string, string] })[] };
  /** Selectors proved to match no valid message. */
  unreachable: string[];
  /** Present if some selectors have neither that proof nor a message that they take. The reason is the first one's. */
  reachability?: { verdict: 'undecided'; reason: string; names: string[] };
  /** Each selector's own under its name, and those about the schema under ''. */
  warnings: (Diagnostic & { name: string })[];
}

export type NamedSelectors = Record<string, SelectorLike> | ReadonlyMap<string, SelectorLike>;

interface Analysis {
  /** The valid headers. Without it any header may be absent, of any type, or NaN. */
  schema?: Schema | undefined;
  /** The valid events or bodies, with their nested objects and arrays. Without it an event is any JSON object. */
  eventSchema?: Schema | undefined;
  /** Only the messages that this selects count as gaps, overlaps or differences. */
  within?: SelectorLike | undefined;
  /** The most work for each question. Default 30,000,000, which takes a few seconds. */
  maxSteps?: number | undefined;
}

interface Samples {
  /** Real messages, all of which the schema is to allow. */
  messages?: Iterable<unknown> | undefined;
}

const PROPERTIES = ['coverage', 'exclusivity'] as const;
const ANALYSIS_OPTIONS = ['schema', 'eventSchema', 'within', 'maxSteps'];

function readAnalysis({ schema, eventSchema, within, maxSteps }: Analysis): Settings {
  return {
    within: within === undefined ? undefined : definitionOf(toSelector(within)),
    eventSchema: eventSchema === undefined ? undefined : schemaText(eventSchema),
    schema: schema === undefined ? undefined : schemaText(schema),
    maxSteps: integerOption(maxSteps, 'maxSteps', 1),
  };
}

function readSelectors(selectors: NamedSelectors): [string, Selector][] {
  if (tagOf(selectors) !== 'Map' && !isRecord(selectors)) {
    throw new TypeError(`expected an object or a Map of names to selectors, not ${describe(selectors)}`);
  }
  const entries = isRecord(selectors) ? Object.entries(selectors) : [...selectors];
  return entries.map(([name, selector]) => {
    try {
      return [name, toSelector(selector)];
    } catch (error) {
      if (error instanceof SelectorError || error instanceof TypeError)
        error.message = `in ${describe(name)}: ${error.message}`;
      throw error;
    }
  });
}

const definitionsOf = (named: [string, Selector][]) => named.map(([, selector]) => definitionOf(selector));

/**
 * Decides whether the selectors cover every valid message, and whether any two overlap. `require` defaults to
 * both; both are always reported. The `JMS...` fields are ordinary headers here.
 */
export function check(
  selectors: NamedSelectors,
  options?: Analysis & {
    require?: ('coverage' | 'exclusivity')[] | undefined;
    /** The most gaps, and the most overlaps, to list. Default 100. */
    maxFindings?: number | undefined;
  },
): Report {
  const given = checkOptions(options, 'check', [...ANALYSIS_OPTIONS, 'require', 'maxFindings']);
  const { require: wanted = PROPERTIES } = given;
  if (!Array.isArray(wanted)) throw new TypeError(`require must be a list, not ${describe(wanted)}`);
  const required = Array.from(
    wanted,
    (property) => choiceOption(property ?? null, 'each item of require', PROPERTIES) as string,
  );
  const maxFindings = integerOption(given.maxFindings, 'maxFindings', 1);
  const settings = readAnalysis(given);
  const named = readSelectors(selectors);
  const nameAt = (position: number) => (named[position] as [string, Selector])[0];

  const answer = checkDefinitions(definitionsOf(named), settings, required, maxFindings);
  const { found: gaps, ...coverage } = answer.coverage;
  const { found: overlaps, ...exclusivity } = answer.exclusivity;
  const { undecided } = answer;
  return {
    ok: answer.ok,
    names: answer.names.map(revive),
    coverage: {
      ...coverage,
      gaps: gaps.map(([witness, selector], position) => {
        const cover = answer.covers[position];
        return {
          ...toWitness(witness),
          ...(selector !== undefined && { selector: revive(selector) }),
          ...(cover && { cover: { syntax: cover[0], source: revive(cover[1]) } }),
        };
      }),
    },
    exclusivity: {
      ...exclusivity,
      overlaps: overlaps.map(([witness, [first, second]]) => ({
        names: [nameAt(first), nameAt(second)],
        ...toWitness(witness),
      })),
    },
    unreachable: answer.unreachable.map(nameAt),
    ...(undecided && { reachability: { verdict: 'undecided', reason: undecided[1], names: undecided[0].map(nameAt) } }),
    warnings: nameWarnings(answer.warnings, named, settings),
  };
}

/** Do two selectors match the same valid messages? For reviewing a change, or a move between brokers. */
export function compare(
  before: SelectorLike,
  after: SelectorLike,
  options?: Analysis,
): {
  /** What `after` is to `before`. */
  relation: 'equivalent' | 'narrower' | 'wider' | 'different' | 'undecided';
  /** Why it is undecided, after what is known. */
  reason?: string;
  /** If it is undecided: the relations that have not been ruled out. */
  possible?: ('equivalent' | 'narrower' | 'wider' | 'different')[];
  /** Taken before and not after. */
  lost?: Witness;
  /** Taken after and not before. */
  gained?: Witness;
  /** Absent if there are none. The relation is by this library's rules, and these say where a broker's differ. */
  warnings?: (Diagnostic & { name: 'before' | 'after' | '' })[];
} {
  const settings = readAnalysis(checkOptions(options, 'compare', ANALYSIS_OPTIONS));
  const [old, current] = [toSelector(before), toSelector(after)];
  const { relation, undecided, lost, gained, ...answer } = compareDefinitions(
    definitionOf(old),
    definitionOf(current),
    settings,
  );
  const warnings = nameWarnings(
    answer.warnings,
    [
      ['before', old],
      ['after', current],
    ],
    settings,
  );
  return {
    relation,
    ...(undecided && { reason: undecided[1], possible: undecided[0] }),
    ...(lost && { lost: toWitness(lost) }),
    ...(gained && { gained: toWitness(gained) }),
    ...(warnings.length > 0 && { warnings }),
  };
}

/**
 * A starting schema, from the names, types and values that the selectors mention. It knows nothing of the values
 * that they forgot, which are the usual gaps: add those before trusting a proof. It is widened to take in `messages`.
 */
export function inferSchema(selectors: NamedSelectors, options?: Samples): Schema {
  return infer('inferSchema', selectors, options);
}

/** As `inferSchema`, for the event or body. Each of `messages` is an event: an object, JSON text or UTF-8 bytes. */
export function inferEventSchema(selectors: NamedSelectors, options?: Samples): Schema {
  return infer('inferEventSchema', selectors, options);
}

function infer(
  caller: 'inferSchema' | 'inferEventSchema',
  selectors: NamedSelectors,
  options: Samples | undefined,
): Schema {
  // `list.map(inferSchema)` passes an index.
  const { messages = [] } = checkOptions(typeof options === 'number' ? undefined : options, caller, ['messages']);
  if (typeof messages !== 'object' || messages === null || !(Symbol.iterator in messages)) {
    throw new TypeError(`messages must be a list of samples, not ${describe(messages)}`);
  }
  const isOfEvents = caller === 'inferEventSchema';
  const schema = inferFromDefinitions(definitionsOf(readSelectors(selectors)), isOfEvents);
  for (const message of messages) widen(schema, isOfEvents ? asEvent(message) : asHeaders(message));
  return schema;
}
