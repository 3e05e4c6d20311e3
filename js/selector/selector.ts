import {
  checkSchema,
  checkSize,
  compile,
  disassemble,
  findPlaces,
  findReasons,
  findWarnings,
  joinBounds,
  type SchemaText,
} from '../engine/compiler.js';
import { type Part, type Recipe, type WireText, wire, wireDefinition } from '../engine/crossing.js';
import type { Program } from '../engine/program.js';
import { type Diagnostic, locate } from '../errors/diagnostic.js';
import { DEFAULT_LIMITS } from '../generated/constants.js';
import type { HeaderSource } from '../headers.js';
import { checkOptions, choiceOption, required } from '../options.js';
import { describe } from '../values.js';
import { asPart, textDefinition, withCoercions } from './definition.js';
import { type Explanation, toExplanation } from './explanation.js';
import { jsonSource } from './json-source.js';
import { boundsOf, type Limits } from './limits.js';
import { type Schema, schemaText } from './schema.js';
import { fromStored, toStored } from './stored.js';

/** A selector, or JMS text to be compiled with the default options. */
export type SelectorLike = Selector | string;

export interface CompileOptions {
  /** Adds warnings: a name that is not in the schema, with the nearest one, or a value that it rules out. */
  schema?: Schema | undefined;
  /**
   * Reads these headers as the given type when they arrive as strings, as HTTP headers do. A string that is not
   * a decimal number, or 'true' or 'false' in any case, is NULL.
   */
  coerce?: Record<string, 'number' | 'boolean'> | undefined;
  limits?: Limits | undefined;
}

/**
 * What a selector, or selector text, is made from. Text is not compiled here.
 * @internal
 */
export let recipeOf: (selector: SelectorLike) => Recipe;

/**
 * The schema that it was compiled with, which adds to its warnings.
 * @internal
 */
export let schemaOf: (selector: Selector) => SchemaText | undefined;

/** @internal */
export let programOf: (selector: Selector) => Program;

/** @internal */
export let compileRecipe: (recipe: Recipe, aids?: Aids) => Selector;

/**
 * What helps to check a selector, and is no part of it.
 * @internal
 */
interface Aids {
  /** Where a template put its values. */
  literals?: number[];
  schema?: Schema | undefined;
  /** Whether that describes the event, and not the headers. */
  isOfEvents?: boolean;
}

const PRIVATE = Symbol();

const PROTOCOLS = ['amqp', 'mqtt', 'nats'] as const;

/** An immutable compiled condition. It is an ordinary value: there is nothing to free. */
export class Selector {
  /** The text that it was compiled from. A joined selector shows its parts in brackets. */
  readonly source: string;
  readonly #recipe: Recipe;
  readonly #program: Program;
  readonly #schema: SchemaText | undefined;
  #warnings: readonly Diagnostic[] | undefined;
  #places: ReturnType<typeof findPlaces> | undefined;

  static {
    recipeOf = (selector) => {
      if (typeof selector === 'string') return { definition: selector, bounds: DEFAULT_LIMITS };
      if (typeof selector === 'object' && selector !== null && #recipe in selector) return selector.#recipe;
      throw new TypeError(`expected a Selector or selector text, not ${describe(selector)}`);
    };
    schemaOf = (selector) => selector.#schema;
    programOf = (selector) => selector.#program;
    compileRecipe = (recipe, aids) => new Selector(PRIVATE, recipe, aids);
  }

  private constructor(key: symbol, recipe: Recipe, aids?: Aids) {
    if (key !== PRIVATE) throw new TypeError('Selector has no constructor: call Selector.compile(text)');
    this.#schema =
      aids?.schema === undefined ? undefined : { text: schemaText(aids.schema), isOfEvents: aids.isOfEvents ?? false };
    if (this.#schema !== undefined) checkSchema(this.#schema);
    const { program, source } = compile(recipe, aids?.literals);
    this.#program = program;
    this.#recipe = recipe;
    this.source = source;
    Object.freeze(this);
  }

  /** Compiles a JMS message selector. Empty text selects every message. */
  static compile(text: string, options?: CompileOptions): Selector {
    const { schema, coerce, limits } = checkOptions(options, 'Selector.compile', ['schema', 'coerce', 'limits']);
    const definition = textDefinition('jms', required(text, 'the selector', 'string'), coerce);
    return compileRecipe({ definition, bounds: boundsOf(limits) }, { schema });
  }

  /**
   * Compiles a condition on a nested event: the body if there is one, and otherwise the first argument. `schema`
   * describes the event, and `coerce` applies to `$headers`.
   */
  static where(text: string, options?: CompileOptions): Selector {
    const { schema, coerce, limits } = checkOptions(options, 'Selector.where', ['schema', 'coerce', 'limits']);
    const definition = textDefinition('where', required(text, 'the selector', 'string'), coerce);
    return compileRecipe({ definition, bounds: boundsOf(limits) }, { schema, isOfEvents: true });
  }

  /**
   * An SNS filter policy, as an object or as JSON text. UNKNOWN only when it needs a body and has no JSON one.
   * `schema` describes what its scope reads, and `coerce` names attributes or dotted paths there.
   */
  static fromSnsPolicy(
    policy: object | string,
    options?: {
      scope?: 'MessageAttributes' | 'MessageBody' | undefined;
      schema?: Schema | undefined;
      coerce?: Record<string, 'number' | 'boolean'> | undefined;
      limits?: Limits | undefined;
    },
  ): Selector {
    const known = ['scope', 'schema', 'coerce', 'limits'];
    const { scope, schema, coerce, limits } = checkOptions(options, 'Selector.fromSnsPolicy', known);
    const bounds = boundsOf(limits);
    const definition = {
      kind: 'sns',
      source: wire(jsonSource(policy, 'policy', bounds)),
      scope: choiceOption(scope, 'scope', ['MessageAttributes', 'MessageBody']) ?? 'MessageAttributes',
    };
    const isOfEvents = definition.scope === 'MessageBody' && schema !== undefined && canDescribeEvents(schema);
    return compileRecipe({ definition: withCoercions(definition, coerce), bounds }, { schema, isOfEvents });
  }

  /**
   * An EventBridge event pattern, as an object or as JSON text; also the language of Lambda's and Pipes' filters. It
   * reads the event, as `where` does, and `schema` describes that.
   */
  static fromEventPattern(
    pattern: object | string,
    options?: { schema?: Schema | undefined; limits?: Limits | undefined },
  ): Selector {
    const { schema, limits } = checkOptions(options, 'Selector.fromEventPattern', ['schema', 'limits']);
    const bounds = boundsOf(limits);
    const definition = { kind: 'eventbridge', source: wire(jsonSource(pattern, 'pattern', bounds)) };
    return compileRecipe({ definition, bounds }, { schema, isOfEvents: true });
  }

  /** A Google Pub/Sub subscription filter. The attributes are the headers. Never UNKNOWN. */
  static fromPubSubFilter(
    text: string,
    options?: { schema?: Schema | undefined; limits?: Limits | undefined },
  ): Selector {
    const { schema, limits } = checkOptions(options, 'Selector.fromPubSubFilter', ['schema', 'limits']);
    const definition = { kind: 'pubsub', source: wire(required(text, 'the filter', 'string')) };
    return compileRecipe({ definition, bounds: boundsOf(limits) }, { schema });
  }

  /**
   * A topic pattern with the wildcards of AMQP, MQTT or NATS. `header` holds the topic, and is 'topic' by default.
   * UNKNOWN if that is absent or not a string.
   */
  static fromTopicPattern(
    pattern: string,
    options: { protocol: 'amqp' | 'mqtt' | 'nats'; header?: string | undefined; limits?: Limits | undefined },
  ): Selector {
    const known = ['protocol', 'header', 'limits'];
    const { protocol, header = 'topic', limits } = checkOptions(options, 'Selector.fromTopicPattern', known);
    if (protocol === undefined) {
      throw new TypeError("Selector.fromTopicPattern needs the option `protocol`: 'amqp', 'mqtt' or 'nats'");
    }
    const definition = {
      kind: 'topic',
      source: wire(required(pattern, 'the pattern', 'string')),
      protocol: choiceOption(protocol, 'protocol', PROTOCOLS) as string,
      header: wire(required(header, 'header', 'string')),
    };
    return compileRecipe({ definition, bounds: boundsOf(limits) });
  }

  /** The arguments of a RabbitMQ headers-exchange binding, as an object or as JSON text. Never UNKNOWN. */
  static fromAmqpBinding(
    args: object | string,
    options?: { schema?: Schema | undefined; limits?: Limits | undefined },
  ): Selector {
    const { schema, limits } = checkOptions(options, 'Selector.fromAmqpBinding', ['schema', 'limits']);
    const bounds = boundsOf(limits);
    const definition = { kind: 'amqp', source: wire(jsonSource(args, 'binding', bounds)) };
    return compileRecipe({ definition, bounds }, { schema });
  }

  /** TRUE when every part is. Each part is parsed alone, so a client's text cannot escape a server's rule. */
  static and(...parts: SelectorLike[]): Selector {
    return join('and', parts);
  }

  /** TRUE when any part is. */
  static or(...parts: SelectorLike[]): Selector {
    return join('or', parts);
  }

  /** Keeps UNKNOWN, so a message can miss both `s` and `not(s)`. */
  static not(part: SelectorLike): Selector {
    return join('not', [part]);
  }

  /** Reads what `toJSON` wrote, or that as JSON text. */
  static fromJSON(json: unknown, options?: { limits?: Limits | undefined }): Selector {
    const bounds = boundsOf(checkOptions(options, 'Selector.fromJSON', ['limits']).limits);
    return compileRecipe({ definition: fromStored(json, bounds), bounds });
  }

  /** The headers that it reads, in order of first mention. Paths in the body are not among them. */
  get names(): readonly string[] {
    this.#places ??= findPlaces(this.#recipe.definition);
    return this.#places.names;
  }

  /** Every place in the event or the body that it reads, spelt as in `where`, in order of first mention. */
  get paths(): readonly string[] {
    this.#places ??= findPlaces(this.#recipe.definition);
    return this.#places.paths;
  }

  /** What is valid but suspect, each with a span and a fix. At most 100. */
  get warnings(): readonly Diagnostic[] {
    this.#warnings ??= Object.freeze(
      locate(findWarnings(this.#recipe.definition, this.#schema), this.source).map((warning) => Object.freeze(warning)),
    );
    return this.#warnings;
  }

  /** Whether the condition is TRUE of a message. `body` is an object, JSON text or UTF-8 bytes. */
  matches(headers: HeaderSource, body?: unknown): boolean {
    return this.#program.matches(headers, body);
  }

  /** The condition's three-valued result: null is UNKNOWN. */
  evaluate(headers: HeaderSource, body?: unknown): boolean | null {
    return this.#program.evaluate(headers, body);
  }

  /** Every clause's result, with the reason for each miss. Its own result is always that of `evaluate`. */
  explain(headers: HeaderSource, body?: unknown): Explanation {
    return toExplanation(findReasons(this.#recipe.definition, this.#program.sourceOf(headers, body)), this.source);
  }

  /** The bytecode, for reading. Its form may change. */
  disassemble(): string {
    return disassemble(this.#recipe.definition);
  }

  /** Its source and options under a format version: never bytecode or limits. */
  toJSON(): unknown {
    return toStored(this.#recipe.definition);
  }

  /** Its source. */
  toString(): string {
    return this.source;
  }
}

/** @internal */
export function toSelector(selector: SelectorLike): Selector {
  const recipe = recipeOf(selector);
  return typeof selector === 'string' ? compileRecipe(recipe) : selector;
}

/**
 * A selector as a cold call takes it.
 * @internal
 */
export function definitionOf(selector: Selector): WireText | Part {
  return wireDefinition(recipeOf(selector).definition);
}

function join(kind: 'and' | 'or' | 'not', parts: SelectorLike[]): Selector {
  const recipes = parts.map(recipeOf);
  const bounds = joinBounds(recipes.map((recipe) => recipe.bounds));
  // Before the parts are copied, since one long part may stand many times.
  let length = 0;
  for (const part of parts) length += (typeof part === 'string' ? part : part.source).length;
  checkSize(length, 0, bounds);
  return compileRecipe({ definition: { kind, parts: recipes.map(({ definition }) => asPart(definition)) }, bounds });
}

/** Programs give body policies schemas of headers too, which are read less deeply, and those must go on compiling. */
function canDescribeEvents(schema: Schema): boolean {
  try {
    checkSchema({ text: schemaText(schema), isOfEvents: true });
    return true;
  } catch {
    return false;
  }
}
